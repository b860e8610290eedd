import { configureStore, createEntityAdapter, createListenerMiddleware, createSlice } from '@reduxjs/toolkit';
import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query/react';
import localforage from 'localforage';
import { createRoot } from 'react-dom/client';
import { Provider, useDispatch, useSelector } from 'react-redux';

const api = createApi({
  baseQuery: fetchBaseQuery({ baseUrl: '/api' }),
  endpoints: (build) => ({ search: build.query({ query: (q) => ({ url: 'products', params: { q } }) }) }),
});
const adapter = createEntityAdapter({ sortComparer: (a, b) => a.name.localeCompare(b.name) });
const { selectAll } = adapter.getSelectors((state) => state.wishes);
const { reducer, actions } = createSlice({
  name: 'wishes',
  initialState: adapter.getInitialState({ saved: 0 }),
  reducers: {
    toggled: (state, { payload }) => (state.entities[payload.id] ? adapter.removeOne(state, payload.id) : adapter.addOne(state, payload)),
    restored: adapter.setAll,
    saved(state, { payload }) { state.saved = payload; },
  },
});
const listener = createListenerMiddleware();
listener.startListening({
  actionCreator: actions.toggled,
  async effect(_, { dispatch, getState }) { dispatch(actions.saved((await localforage.setItem('wishes', selectAll(getState()))).length)); },
});
const store = configureStore({
  reducer: { wishes: reducer, [api.reducerPath]: api.reducer },
  middleware: (defaults) => defaults().prepend(listener.middleware).concat(api.middleware),
});

function Shelf() {
  const { data = [] } = api.useSearchQuery('anvil');
  const { entities, saved } = useSelector((state) => state.wishes);
  const dispatch = useDispatch();
  return (
    <>
      {data.map((p) => (
        <p key={p.id}><label><input type="checkbox" name={`wish-${p.id}`} checked={p.id in entities} onChange={() => dispatch(actions.toggled(p))} /> {p.name}</label></p>
      ))}
      {saved && saved === Object.keys(entities).length ? <a href="/wishes">Show {saved} saved</a> : <p>No wishes saved</p>}
    </>
  );
}

const Wishes = () => <><h1>Your wishes</h1><ul>{useSelector(selectAll).map((p) => <li key={p.id}>{p.name} for {p.price} euros</li>)}</ul></>;

localforage.getItem('wishes').then((wishes) => {
  store.dispatch(actions.restored(wishes ?? []));
  createRoot(document.getElementById('root')).render(<Provider store={store}>{location.pathname === '/wishes' ? <Wishes /> : <Shelf />}</Provider>);
});
