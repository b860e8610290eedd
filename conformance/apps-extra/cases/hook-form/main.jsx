import { zodResolver } from '@hookform/resolvers/zod';
import { createRoot } from 'react-dom/client';
import { useFieldArray, useForm } from 'react-hook-form';
import { z } from 'zod';

const schema = z.object({
  email: z.email('Enter a valid address'),
  terms: z.literal(true, 'Accept the terms first'),
  lines: z.array(z.object({ name: z.string(), price: z.number(), quantity: z.number().int().min(1).max(9, 'At most nine of each') })),
});

async function defaultValues() {
  const products = await (await fetch('/api/products?limit=3')).json();
  return { email: '', terms: false, lines: products.map(({ name, price }) => ({ name, price, quantity: 1 })) };
}

function Checkout() {
  const { control, register, handleSubmit, watch, formState: { errors, submitCount, isSubmitSuccessful } } = useForm({ resolver: zodResolver(schema), defaultValues });
  const { fields } = useFieldArray({ control, name: 'lines' });
  const total = (watch('lines') ?? []).reduce((sum, line) => sum + line.price * line.quantity, 0);
  if (isSubmitSuccessful) return <p>Thank you</p>;
  return (
    <form noValidate onSubmit={handleSubmit((order) => fetch('/api/orders', { method: 'POST', body: JSON.stringify(order) }))}>
      {fields.map((field, i) => (
        <p key={field.id}>
          <label>{field.name} <input type="number" {...register(`lines.${i}.quantity`, { valueAsNumber: true })} /></label>
          {errors.lines?.[i]?.quantity?.message}
        </p>
      ))}
      <p>Total {total} euros</p>
      <p><label>Email <input type="email" {...register('email')} /></label> {errors.email?.message}</p>
      <p><label><input type="checkbox" {...register('terms')} /> I accept the terms</label> {errors.terms?.message}</p>
      <button>Pay</button>
      {submitCount > 0 && <p role="alert">Attempts: {submitCount}, problems: {Object.keys(errors).sort().join(', ')}.</p>}
    </form>
  );
}

createRoot(document.getElementById('root')).render(<Checkout />);
