// Apollo Client against a GraphQL server: a suspending query, fetchMore, a mutation that updates the normalized cache.
import { buildSchema, graphql } from 'graphql';

const schema = buildSchema(`
  type Product { id: ID!, name: String!, stock: Int! }
  type Query { products(offset: Int = 0, limit: Int!): [Product!]! }
  type Mutation { reserve(id: ID!): Product! }`);

export default {
  build: ({ bundle }) => bundle({ entryPoints: ['main.jsx'] }),
  routes: {
    async 'POST /graphql'({ body, get, send }) {
      const { query, variables } = JSON.parse(body);
      const rootValue = {
        products: ({ offset, limit }) => get(`/api/products?offset=${offset}&limit=${limit}`),
        reserve({ id }) {
          const product = get(`/api/products/${id}`);
          return { ...product, stock: product.stock - 1 };
        },
      };
      send(JSON.stringify(await graphql({ schema, rootValue, source: query, variableValues: variables })), '.json');
    },
  },
  mustLoad: ['Brass Easel: 21 left'],
  steps: [{ click: '#more' }, { click: '[aria-label="Reserve Walnut Compass"]' }],
  mustAfter: ['Walnut Compass: 18 left', 'Walnut Kettle: 3 left'],
};
