// Where the data comes from: a report has it inside, and the live page polls for what has changed.

/** Quick enough to feel live, and slow enough to cost the benchmark little. */
const POLL_MS = 500;

/** The pace while the reader is waiting for something to load. */
const EAGER_POLL_MS = 150;

/** A tunnel can die without closing the connection. */
const SILENCE_MS = 15000;

const inlined = document.getElementById('data').textContent;

/** `loaded` says that the overview has every run, so that one which it lacks does not exist. */
const state = inlined
  ? {...JSON.parse(inlined), loaded: true}
  : {overview: {runs: [], series: [], verdicts: [], findings: [], histories: [], details: {}}, pictures: [], flames: {}, loaded: false};

const feed = {
  cursor: '', runs: new Map(), timer: 0, polling: false, everLoaded: false,
  /** The runs from before the server restarted, which it has not listed again yet. */
  unconfirmed: new Set(),
};

/** The version of each verdict whose flame graph was last asked for, and the verdicts whose answer is still to come. */
const flamesAsked = new Map();
const flamesAwaited = new Set();

/** The sort is stable, so runs that do not tell their start keep the order of the input. */
const newestFirst = runs => [...runs].sort((a, b) => b.start_ms - a.start_ms);

/** A report holds a verdict's flame graph. The live page asks for it, and again when the verdict has changed. */
function flameOf({id, version, comparison}) {
  const wanted = `${version} ${comparison.baseline.runs} ${comparison.candidate.runs}`;
  if (!inlined && !flamesAwaited.has(id) && flamesAsked.get(id) !== wanted) {
    flamesAsked.set(id, wanted);
    flamesAwaited.add(id);
    fetch(`flames/${encodeURIComponent(id)}`)
      .then(answer => answer.ok ? answer.json() : null)
      .then(flame => { state.flames[id] = flame; }, () => flamesAsked.delete(id))
      .finally(() => {
        flamesAwaited.delete(id);
        if (flamesAsked.has(id)) render();
      });
  }
  return state.flames[id];
}

/** Returns whether anything has changed. What the page shows stays until a restarted server has read everything again. */
function applyUpdate({cursor, reset, loaded, runs, removed, conclusions, picture}) {
  if (reset) feed.unconfirmed = new Set(feed.runs.keys());
  for (const run of runs) {
    feed.runs.set(run.id, run);
    feed.unconfirmed.delete(run.id);
  }
  const gone = [...removed, ...(loaded ? feed.unconfirmed : [])];
  gone.forEach(id => feed.runs.delete(id));
  if (loaded) feed.unconfirmed.clear();
  const changed = runs.length + gone.length > 0 || conclusions != null || picture != null || loaded !== state.loaded;
  if (changed) {
    const concluded = conclusions && (loaded || !feed.everLoaded) ? conclusions : state.overview;
    state.overview = {...concluded, runs: newestFirst(feed.runs.values())};
    state.pictures = picture ? [picture] : state.pictures;
    state.loaded = loaded;
  }
  feed.cursor = cursor;
  feed.everLoaded = feed.everLoaded || loaded;
  return changed;
}

function showConnection(online) {
  preact.render(el(`span.badge.${online ? 'online' : 'offline'}`, online ? 'live' : 'reconnecting'), document.getElementById('connection'));
}

/** Asks now, and then again and again for as long as the tab can be seen. */
async function poll() {
  if (feed.polling) return;
  clearTimeout(feed.timer);
  feed.polling = true;
  const {view, name} = route();
  const update = await fetch(addressOf('events.json', {cursor: feed.cursor, run: view === 'run' ? name : null}), {signal: AbortSignal.timeout(SILENCE_MS)})
    .then(answer => answer.ok ? answer.json() : null)
    .catch(() => null);
  feed.polling = false;
  showConnection(update != null);
  try {
    if (update && applyUpdate(update)) render();
  } finally {
    if (!document.hidden) feed.timer = setTimeout(poll, update && document.querySelector('.loading') ? EAGER_POLL_MS : POLL_MS);
  }
}
