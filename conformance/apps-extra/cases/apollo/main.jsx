import { ApolloClient, gql, HttpLink, InMemoryCache } from '@apollo/client';
import { ApolloProvider, useMutation, useSuspenseQuery } from '@apollo/client/react';
import { offsetLimitPagination } from '@apollo/client/utilities';
import { startTransition, Suspense } from 'react';
import { createRoot } from 'react-dom/client';

const PRODUCTS = gql`query Products($offset: Int) { products(offset: $offset, limit: 4) { id name stock } }`;
const RESERVE = gql`mutation Reserve($id: ID!) { reserve(id: $id) { id stock } }`;
const client = new ApolloClient({
  link: new HttpLink({ uri: '/graphql' }),
  cache: new InMemoryCache({ typePolicies: { Query: { fields: { products: offsetLimitPagination() } } } }),
});

function Products() {
  const { data: { products }, fetchMore } = useSuspenseQuery(PRODUCTS, { variables: { offset: 0 } });
  const [reserve] = useMutation(RESERVE);
  return (
    <>
      <ul>
        {products.map(({ id, name, stock }) => (
          <li key={id}>{name}: {stock} left <button aria-label={`Reserve ${name}`} disabled={!stock} onClick={() => reserve({ variables: { id } })}>Reserve</button></li>
        ))}
      </ul>
      <button id="more" onClick={() => startTransition(() => { fetchMore({ variables: { offset: products.length } }); })}>Show more</button>
    </>
  );
}

createRoot(document.getElementById('root')).render(<ApolloProvider client={client}><Suspense fallback="Loading"><Products /></Suspense></ApolloProvider>);
