// A Swiper carousel; when its CSS transition ends, a GSAP timeline swaps the caption and counts up the price.
export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.js'] }),
  mustLoad: ['1 / 6', 'From Porto for 12 euros'],
  steps: [{ click: '.swiper-button-next' }, { click: '.swiper-button-next' }],
  mustAfter: ['3 / 6', 'From Osaka for 162 euros'],
};
