// The console: a page in the browser, which knows the cluster only through the REST API.
import { clusterView } from './cluster/view.js';
import { indicesView } from './indices/view.js';
import { element, svg } from './page/dom.js';
import { currentPlace, linkTo, type View } from './page/place.js';
import { requestsView } from './requests/view.js';
import { searchView } from './search/view.js';

const VIEWS: readonly View[] = [clusterView, indicesView, searchView, requestsView];

/** The bright stars of the Pleiades, as x, y and radius. */
const STARS = [
  [3, 14, 2],
  [3, 9.5, 1.1],
  [12, 13.5, 2.8],
  [18, 19, 1.8],
  [25, 13, 2.1],
  [20, 7, 1.9],
  [25, 3.5, 1.4],
];

const navigation = element('nav');
const content = element('main');
let visit = new AbortController();

function show(): void {
  const { name, params } = currentPlace();
  const shown = VIEWS.find((view) => view.name === name) ?? VIEWS[0];
  visit.abort();
  visit = new AbortController();
  document.title = `${shown.title} · Pleiad`;
  navigation.replaceChildren(
    ...VIEWS.map((view) => element('a', { href: linkTo(view.name), 'aria-current': `${view === shown}` }, view.title)),
  );
  content.replaceChildren(shown.open(params, visit.signal));
  content.querySelector<HTMLElement>('[autofocus]')?.focus();
}

const stars = STARS.map(([cx, cy, r]) => svg('circle', { cx, cy, r }));
const brand = element('span', { class: 'brand' }, svg('svg', { viewBox: '0 0 28 22' }, ...stars), 'Pleiad');
document.body.append(element('header', {}, brand, navigation), content);
window.addEventListener('hashchange', show);
show();
