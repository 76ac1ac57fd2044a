// The address holds all that the reader has chosen, such as #/run/ID?from=10&to=20 or #/?q=wal&sort=-tps.
// Each entry of the browser's history also remembers the reader's place on the page.

const SCROLL_SETTLES_MS = 200;

/** The place to go back to, as soon as the page is long enough. */
let wantedPlace = history.state;
let scrollTimer;

/** The view is undefined for the front page, and 'unknown' for an address that means nothing. */
function route() {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/.exec(location.hash);
  const options = new URLSearchParams(query);
  const [, view, name] = /^(run|experiment)\/(.*)$/.exec(path) ?? [];
  try {
    return view ? {view, name: decodeURIComponent(name), options} : {view: path === 'runs' ? path : path ? 'unknown' : undefined, options};
  } catch (malformed) {
    return {view: 'unknown', options};
  }
}

const option = name => route().options.get(name) ?? '';

/** Leaves out the options that are empty. */
function addressOf(path, options = {}) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value != null && value !== '')).toString();
  return query ? `${path}?${query}` : path;
}

const runAddress = (id, options) => addressOf(`#/run/${encodeURIComponent(id)}`, options);
const experimentAddress = name => `#/experiment/${encodeURIComponent(name)}`;
const runsAddress = filters => addressOf('#/runs', filters);

/** Changes the present view, without adding a step to the browser's history. */
function setOptions(changes) {
  const path = location.hash.split('?')[0] || '#/';
  history.replaceState(history.state, '', addressOf(path, {...Object.fromEntries(route().options), ...changes}));
  render();
}

function rememberPlace() {
  const link = document.activeElement?.closest('main a')?.getAttribute('href');
  if (!wantedPlace) history.replaceState({top: window.scrollY, link}, '');
}

/** `complete` says that the page will not grow by waiting. */
function returnToPlace(complete) {
  if (wantedPlace && (complete || document.documentElement.scrollHeight >= wantedPlace.top + window.innerHeight)) {
    const {top, link} = wantedPlace;
    wantedPlace = null;
    [...document.querySelectorAll('main a')].find(each => each.getAttribute('href') === link)?.focus({preventScroll: true});
    scrollTo(0, top);
  }
}

function watchAddress(onChange) {
  history.scrollRestoration = 'manual';
  addEventListener('click', rememberPlace, true);
  addEventListener('scroll', () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(rememberPlace, SCROLL_SETTLES_MS);
  });
  addEventListener('hashchange', () => {
    clearTimeout(scrollTimer);
    wantedPlace = history.state ?? {top: 0};
    onChange();
  });
}
