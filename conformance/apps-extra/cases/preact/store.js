import { computed, signal } from '@preact/signals';

export const basket = signal([]);
export const coupon = signal('');
export const total = computed(() => basket.value.reduce((sum, p) => sum + p.price, coupon.value === 'TENOFF' ? -10 : 0));
