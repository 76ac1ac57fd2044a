// Figures, times and names as text.

const METRIC_TITLES = {tps: 'Throughput', latency: 'Latency in ms', p99: 'p99 latency in ms', cpu: 'CPU time per transaction in µs'};
const METRIC_NOUNS = {tps: 'tps', latency: 'latency', p99: 'p99 latency', cpu: 'CPU time'};

/** As many characters as git shows of a hash in a large repository. */
const SHORT_NAME_LENGTH = 12;

const WHOLE = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const THREE_DIGITS = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3});
const PRECISE = new Intl.NumberFormat('en-US', {maximumFractionDigits: 2});

const figure = value => value == null ? '–' : (Math.abs(value) >= 100 ? WHOLE : THREE_DIGITS).format(value);
const signedPct = value => value == null ? '–' : `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(1)}%`;
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
const timeSpan = (fromS, toS) => `${PRECISE.format(fromS)}–${PRECISE.format(toS)} s`;
const sumOf = (items, figureOf) => items.reduce((sum, item) => sum + figureOf(item), 0);
const unique = items => [...new Set(items)];
const inNaturalOrder = new Intl.Collator('en', {numeric: true}).compare;

/** In the reader's time zone, such as "2026-03-01 14:05:09 UTC+5:30". Empty if the time is unknown. */
function started(timeMs) {
  if (!timeMs) return '';
  const east = -new Date(timeMs).getTimezoneOffset();
  const [hours, minutes] = [Math.floor(Math.abs(east) / 60), Math.abs(east) % 60];
  const offset = east === 0 ? '' : `${east < 0 ? '−' : '+'}${hours}${minutes ? `:${minutes}` : ''}`;
  return `${new Date(timeMs + 60000 * east).toISOString().slice(0, 19).replace('T', ' ')} UTC${offset}`;
}

/** Parameters as "clients=8 scale=10": all of them, or those that are named. */
function spelled(parameters, names = Object.keys(parameters)) {
  return names.filter(name => Object.hasOwn(parameters, name)).map(name => `${name}=${parameters[name]}`).join(' ');
}

/** The names whose values are not the same in all of these sets of parameters. */
function varying(sets) {
  return unique(sets.flatMap(Object.keys)).filter(name => sets.some(set => set[name] !== sets[0][name]));
}

function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return groups;
}

/** Maps long names, such as revisions, to short ones that still differ from each other. */
function shortNames(all) {
  const names = unique(all.filter(Boolean));
  const long = names.filter(name => name.length > SHORT_NAME_LENGTH + 2);
  let shared = 0;
  while (long.length > 1 && long.every(name => name[shared] === long[0][shared])) shared++;
  const cuts = [
    (name, length) => `${name.slice(0, length)}…`,
    (name, length) => `${name.slice(0, length / 3)}…${name.slice(-2 * length / 3)}`,
    (name, length) => `…${name.slice(Math.max(0, shared - 3)).slice(0, length)}${shared - 3 + length < name.length ? '…' : ''}`,
  ];
  for (let length = SHORT_NAME_LENGTH; ; length += 3) {
    for (const cut of cuts) {
      const short = names.map(name => name.length > length + 2 ? cut(name, length) : name);
      if (new Set(short).size === names.length) return new Map(names.map((name, i) => [name, short[i]]));
    }
  }
}

const revisionLabel = (name, short) => name && el('code', {title: name}, short.get(name));
