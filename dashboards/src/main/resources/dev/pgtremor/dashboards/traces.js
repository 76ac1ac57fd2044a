// A run's traces as the steps of its charts.

const WAIT_EVENTS_SHOWN = 6;

/** These stand out most from the colour of CPU, so the findings' own wait events get them. */
const OWN_WAIT_COLOURS = ['--c1', '--c4', '--c3'];

/**
 * Each value holds from the x before it to its own. Where rows were thinned out, their mean becomes a step of its own, so
 * that the extreme after them is no wider than it was. Empty ends give every chart of the run the same axis.
 */
function stepsOf({t, columns, from, between}, endS) {
  const names = Object.keys(columns);
  const steps = {x: [], averaged: [], columns: Object.fromEntries(names.map(name => [name, []]))};
  const add = (toS, source, row) => {
    steps.x.push(toS);
    steps.averaged.push(source != null && source === between);
    names.forEach(name => steps.columns[name].push(source?.[name]?.[row] ?? null));
  };
  const first = t.findIndex(toS => toS > 0);
  if (first < 0) return {x: [], averaged: [], columns: {}};
  // A trace that begins late, as when an agent joins, says nothing of the time before.
  const spacingS = first + 1 < t.length ? t[first + 1] - (from?.[first + 1] ?? t[first]) : Infinity;
  const fromZero = first > 0 || t[first] <= 2 * spacingS;
  add(0, fromZero ? columns : null, first);
  for (let row = first; row < t.length; row++) {
    if (from && row > 0 && from[row] > steps.x.at(-1)) add(from[row], between, row);
    add(t[row], row > first || fromZero ? columns : null, row);
  }
  if (t.at(-1) < endS) add(endS);
  return steps;
}

/** The wait events that each get a line: every finding's own, and the largest. The rest are one, and CPU lies at the bottom. */
function waitLines({x, columns}, findings) {
  const {waiting, CPU, ...events} = columns;
  const area = (name, first, last) => {
    let sum = 0;
    for (let at = Math.max(1, first); at <= last; at++) sum += (events[name][at] ?? 0) * (x[at] - x[at - 1]);
    return sum;
  };
  const means = new Map(Object.keys(events).map(name => [name, area(name, 0, x.length - 1) / x.at(-1)]));
  const names = [...means.keys()].sort((a, b) => means.get(b) - means.get(a));
  const own = new Set();
  for (const [, fromS, toS, message] of findings) {
    const [first, last] = [Math.max(1, firstFrom(x, fromS)), firstFrom(x, toS)];
    const excess = names.map(name => area(name, first, last) - means.get(name) * (x[last] - x[first - 1]));
    const largest = Math.max(...excess);
    names.filter((name, i) => (excess[i] > 0 && excess[i] === largest) || message.includes(name)).forEach(name => own.add(name));
  }
  const shown = unique([...own, ...names]).slice(0, Math.max(WAIT_EVENTS_SHOWN, own.size + WAIT_EVENTS_SHOWN / 2));
  const rest = names.filter(name => !shown.includes(name));
  return [
    ...shown.sort().map(name => ({label: name, colour: OWN_WAIT_COLOURS[[...own].indexOf(name)], values: events[name]})),
    rest.length > 0 && {label: 'other', colour: '--c7', values: x.map((_, at) => sumOf(rest, name => events[name][at] ?? 0))},
    CPU && {label: 'CPU', colour: '--c2', values: CPU},
  ].filter(Boolean);
}
