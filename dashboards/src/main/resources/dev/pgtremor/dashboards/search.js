// Which runs a list shows, and in which order, by the options in the address.

const statusOf = run => run.excluded ? 'excluded' : run.status;

/** What a search looks through, besides the parameters. */
const TEXT_FIELDS = ['id', 'experiment', 'variant', 'revision', 'file', 'note'];

/** Each of these has a menu, and must match exactly. */
const FILTERS = new Map([
  ['experiment', run => run.experiment], ['variant', run => run.variant], ['revision', run => run.revision], ['status', statusOf],
]);

/** A parameter's key is its name after "param.". */
const SORT_KEYS = new Map([
  ['start', run => run.start_ms || null], ...TEXT_FIELDS.map(name => [name, run => run[name]]), ['status', statusOf],
  ['tps', run => run.tps], ['latency', run => run.latency_ms], ['findings', run => run.findings],
]);
const PARAMETER_KEY = 'param.';

/** Words in double quotes are one term. */
const termsOf = text => (text.toLowerCase().match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map(term => term.replaceAll('"', ''));

/** A term such as clients=8 must be the whole parameter, so that it does not find clients=80. One such as note=cold names its field. */
function hasTerm(run, term) {
  const within = text => text != null && text.toLowerCase().includes(term);
  const parameters = Object.entries(run.parameters).map(([name, value]) => `${name}=${value}`.toLowerCase().replaceAll('"', ''));
  const [, name, value] = /^([^=]+)=(.+)$/.exec(term) ?? [];
  if (TEXT_FIELDS.some(field => within(run[field]))) return true;
  if (!name) return parameters.some(within) || within(statusOf(run));
  return parameters.includes(term) || (TEXT_FIELDS.includes(name) && (run[name] ?? '').toLowerCase().includes(value));
}

/** A search for the runs with these parameters. */
const searchFor = parameters => Object.entries(parameters)
  .map(([name, value]) => `${name}=${value}`.replaceAll('"', ''))
  .map(term => /\s/.test(term) ? `"${term}"` : term)
  .join(' ');

function chosenOrder() {
  const [, minus, key] = /^(-?)(.*)$/s.exec(option('sort'));
  return SORT_KEYS.has(key) || key.startsWith(PARAMETER_KEY) ? {key, descending: minus !== ''} : {key: 'start', descending: true};
}

/** Runs that lack the figure by which they are sorted come last, in either direction. */
function chosenRuns(runs) {
  const terms = termsOf(option('q'));
  const filters = [...FILTERS].map(([name, read]) => [option(name), read]).filter(([wanted]) => wanted);
  const {key, descending} = chosenOrder();
  const read = SORT_KEYS.get(key) ?? (run => run.parameters[key.slice(PARAMETER_KEY.length)]);
  const compare = (a, b) => typeof a === 'number' && typeof b === 'number' ? a - b : inNaturalOrder(String(a), String(b));
  const chosen = runs.filter(run => filters.every(([wanted, field]) => field(run) === wanted) && terms.every(term => hasTerm(run, term)));
  return [
    ...chosen.filter(run => read(run) != null).sort((a, b) => (descending ? -1 : 1) * compare(read(a), read(b))),
    ...chosen.filter(run => read(run) == null),
  ];
}
