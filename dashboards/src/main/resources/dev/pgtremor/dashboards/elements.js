// Building blocks. Text only ever becomes text nodes, so nothing that a user named is read as markup.

/** An element, such as el('td.number', 'text') or el('a', {href: '#/'}, 'text'). Children that are not there are skipped. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node || typeof child === 'string') {
      node.append(child);
    } else if (child) {
      Object.entries(child).forEach(([name, value]) => node.setAttribute(name, value));
    }
  }
  return node;
}

const METRIC_TITLES = {tps: 'Throughput', latency: 'Latency in ms', p99: 'p99 latency in ms', cpu: 'CPU time per transaction in µs'};

function figure(value) {
  if (value == null) return '–';
  return value.toLocaleString('en-US', Math.abs(value) >= 100 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: 3});
}

const signedPct = value => value == null ? '–' : `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(1)}%`;
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
const started = timeMs => timeMs ? new Date(timeMs).toLocaleString('sv-SE') : '';
const badge = word => el(`span.badge.${word}`, word.replace('no-change', 'no change'));
const runAddress = id => `#/run/${encodeURIComponent(id)}`;
const experimentAddress = name => `#/experiment/${encodeURIComponent(name)}`;
const card = (title, note, ...body) => el('section.card', el('h2', title, note && el('small', ` · ${note}`)), body);
const tile = (value, label) => el('div.card', el('b', value), el('span', label));

/** Parameters as "clients=8 scale=10": all of them, or those that are named. */
function spelled(parameters, names = Object.keys(parameters)) {
  return names.filter(name => name in parameters).map(name => `${name}=${parameters[name]}`).join(' ');
}

/** The names whose values are not the same in all of these sets of parameters. */
function varying(sets) {
  return [...new Set(sets.flatMap(Object.keys))].filter(name => new Set(sets.map(set => set[name])).size > 1);
}

/** A table from columns of the form [heading, classes, cell of a row]. Columns that are not there are skipped. */
function table(rows, columns) {
  const shown = columns.filter(Boolean);
  return el('table',
    el('thead', el('tr', shown.map(([heading, classes]) => el(`th${classes}`, heading)))),
    el('tbody', rows.map(row => el('tr', shown.map(([, classes, cell]) => el(`td${classes}`, cell(row)))))));
}

/** Gives each variant its colour: the baseline first, then the others in the order in which they first ran. */
function variantColours(overview, experiment) {
  const own = item => experiment == null || item.experiment === experiment;
  const sides = overview.verdicts.filter(own).map(verdict => verdict.comparison);
  const runs = overview.runs.filter(own).sort((a, b) => a.start_ms - b.start_ms);
  const candidates = sides.map(side => side.candidate.name).filter(name => !runs.some(run => run.variant === name));
  const order = [...new Set([...sides.map(side => side.baseline.name), ...candidates, ...runs.map(run => run.variant)])];
  return variant => `--c${Math.max(0, order.indexOf(variant)) % 8}`;
}

const swatch = colour => el('span.swatch', {style: `background: var(${colour})`});
