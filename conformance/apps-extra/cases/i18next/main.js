import i18next from 'i18next';
import HttpBackend from 'i18next-http-backend';
import { DateTime } from 'luxon';

const ordered = DateTime.fromISO('2021-03-26T09:30:00Z', { zone: 'Europe/Warsaw' });
const input = document.querySelector('input');

function render() {
  const count = input.valueAsNumber;
  const arrival = ordered.plus({ hours: 72 }).setLocale(i18next.language);
  const values = {
    count, cost: count * 612.5, towns: ['Porto', 'Zürich', 'Kraków'],
    date: arrival.toFormat('cccc, d MMMM yyyy, HH:mm'), relative: arrival.toRelative({ base: ordered }),
  };
  document.documentElement.lang = i18next.language;
  for (const element of document.querySelectorAll('[data-i18n]')) element.textContent = i18next.t(element.dataset.i18n, values);
}

await i18next.use(HttpBackend).init({ lng: 'en', fallbackLng: 'en', backend: { loadPath: '/locales/{{lng}}.json' } });
i18next.on('languageChanged', render);
input.addEventListener('input', render);
for (const button of document.querySelectorAll('nav button')) button.addEventListener('click', () => i18next.changeLanguage(button.lang));
render();
