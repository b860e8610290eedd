import { basket, coupon, total } from './store.js';

export default function Basket() {
  return (
    <section>
      <ol>{basket.value.map((p) => <li key={p.id}>{p.name} from {p.town}</li>)}</ol>
      <label>Coupon <input id="coupon" value={coupon} onInput={(e) => { coupon.value = e.currentTarget.value; }} /></label>
      <p>To pay: {total} euros</p>
    </section>
  );
}
