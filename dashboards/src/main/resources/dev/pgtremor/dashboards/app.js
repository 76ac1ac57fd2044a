// Routing, and where the data comes from: a report has it inside, and the live page is sent it.

const RETRY_MS = 1000;

/** Three missed pings: a tunnel can die without closing the connection. */
const SILENCE_MS = 16000;

const inlined = document.getElementById('data').textContent;
const state = inlined ? JSON.parse(inlined) : {overview: null, pictures: [], flames: {}};
let stream;
let retry;

/** The version of each verdict whose flame graph was last asked for, and the verdicts whose answer is still to come. */
const flamesAsked = new Map();
const flamesAwaited = new Set();

/** A report holds a verdict's flame graph. The live page asks for it, and again when the verdict has changed. */
function flameOf({id, version}) {
  if (!inlined && !flamesAwaited.has(id) && flamesAsked.get(id) !== version) {
    flamesAsked.set(id, version);
    flamesAwaited.add(id);
    fetch(`flames/${encodeURIComponent(id)}`)
      .then(answer => answer.ok ? answer.json() : null)
      .then(flame => { state.flames[id] = flame && {...flame, version}; }, () => flamesAsked.delete(id))
      .finally(() => {
        flamesAwaited.delete(id);
        if (flamesAsked.has(id)) renderUnlessInUse();
      });
  }
  return state.flames[id];
}

function route() {
  const [, view, name] = /^#\/(run|experiment)\/(.*)$/.exec(location.hash) ?? [];
  try {
    return view ? {view, name: decodeURIComponent(name)} : {};
  } catch (malformed) {
    return {};
  }
}

function currentView() {
  const {overview, pictures} = state;
  const {view, name} = route();
  const pictureOf = id => pictures.find(picture => picture.result.id === id);
  const openable = id => !inlined || pictureOf(id) !== undefined;
  if (view === 'run') return runView(pictureOf(name), overview, name);
  if (view === 'experiment') return experimentView(overview, name, openable);
  if (!inlined) return overviewView(overview);
  if (overview.runs.length === 1 && pictures.length === 1 && !overview.histories.length) return runView(pictures[0], overview);
  const several = new Set(overview.runs.map(run => run.experiment)).size > 1 && overview.verdicts.every(verdict => verdict.id !== 'verdict');
  return several ? overviewView(overview) : experimentView(overview, null, openable);
}

function render() {
  if (!state.overview) return;
  // Building the view takes the charts off the page for a moment, and the browser would scroll to fill the gap.
  const main = document.querySelector('main');
  main.style.minHeight = `${main.offsetHeight}px`;
  main.replaceChildren(...el('div', currentView()).childNodes);
  drawCharts();
  drawFlames();
  main.style.minHeight = '';
  document.title = `${document.querySelector('h1').textContent} · pgtremor`;
}

/** Replacing the page under a pressed button would swallow the click, under a selection the copy, and in a field the typing. */
function renderUnlessInUse() {
  if (!document.querySelector('main :is(a, .flame):active, main :is(input, select):focus') && getSelection().isCollapsed) render();
}

function showConnection(online) {
  document.getElementById('connection').replaceChildren(el(`span.badge.${online ? 'online' : 'offline'}`, online ? 'live' : 'reconnecting'));
}

/** EventSource gives up for good on some errors, so reconnecting is done here. */
function connect() {
  const again = afterMs => {
    clearTimeout(retry);
    retry = setTimeout(connect, afterMs);
  };
  const on = (name, take) => stream.addEventListener(name, event => {
    again(SILENCE_MS);
    take(JSON.parse(event.data));
    if (name !== 'ping') renderUnlessInUse();
  });
  const {view, name} = route();
  stream?.close();
  stream = new EventSource(view === 'run' && /^[A-Za-z0-9][\w.-]{0,127}$/.test(name) ? `events/${name}` : 'events');
  stream.onopen = () => showConnection(true);
  stream.onerror = () => {
    stream.close();
    showConnection(false);
    again(RETRY_MS);
  };
  on('overview', overview => { state.overview = overview; });
  on('run', picture => { state.pictures = [picture]; });
  on('ping', () => {});
  again(SILENCE_MS);
}

addEventListener('hashchange', () => {
  if (!inlined) connect();
  render();
  scrollTo(0, 0);
});
addEventListener('resize', fitCharts);
addEventListener('resize', drawFlames);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => charts.forEach(chart => chart.plot?.redraw(true, true)));
if (inlined) render(); else connect();
