import gsap from 'gsap';
import Swiper from 'swiper';
import { Navigation, Pagination } from 'swiper/modules';
import 'swiper/css';
import 'swiper/css/navigation';
import 'swiper/css/pagination';

let timeline;
function caption({ town, price }) {
  timeline?.kill();
  timeline = gsap.timeline()
    .to('#caption', { autoAlpha: 0, y: 10, duration: 0.15 })
    .call(() => { document.getElementById('town').textContent = `From ${town} for`; })
    .to('#caption', { autoAlpha: 1, y: 0, duration: 0.2 })
    .to('#price', { textContent: price, snap: { textContent: 1 }, duration: 0.4 }, '<');
}

fetch('/api/products?q=lantern').then((r) => r.json()).then((products) => {
  document.querySelector('.swiper-wrapper').innerHTML = products.map((p) => `<div class="swiper-slide"><h2>${p.name}</h2></div>`).join('');
  new Swiper('.swiper', {
    modules: [Navigation, Pagination], spaceBetween: 20, rewind: true,
    navigation: { prevEl: '.swiper-button-prev', nextEl: '.swiper-button-next' }, pagination: { el: '.swiper-pagination', type: 'fraction' },
    on: { init: () => caption(products[0]), slideChangeTransitionEnd: (swiper) => caption(products[swiper.activeIndex]) },
  });
});
