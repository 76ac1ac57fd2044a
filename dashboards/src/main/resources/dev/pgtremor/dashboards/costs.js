// Why a variant is slower: its blocks, its costs per transaction, its statements and its functions.

const BLOCKS_PER_PAGE = 60;
const MOST_FUNCTIONS = 12;
const COST_NAMES = new Map(Object.entries({
  server_cpu_us: 'server CPU', client_cpu_us: 'client CPU', background_cpu_us: 'background CPU', run_queue_us: 'run queue', rest_us: 'the rest',
  wal_bytes: 'WAL bytes', wal_records: 'WAL records', wal_fpi: 'full-page images', wal_syncs: 'WAL syncs', io_writes: 'blocks written',
  slru_reads: 'SLRU reads',
}));
const PART_COLOURS = new Map(Object.entries({server_cpu_us: '--c2', client_cpu_us: '--c6', run_queue_us: '--c5', rest_us: '--c7'}));

const costName = name => COST_NAMES.get(name) ?? (name.includes(':') ? name : name.replace(/_us$/, '').replaceAll('_', ' '));
const signed = value => Math.abs(value) < 1e-9 ? '0' : `${value < 0 ? '−' : '+'}${figure(Math.abs(value))}`;
const changeOf = item => item.candidate - item.baseline;

/** A mean over the points of a sweep is a figure that no run had, so there only the change is given, in percent. */
const inPercent = ({points}) => points.length > 1;

/** Only a sure change gets a colour, and more of a cost is worse. */
const toneOf = item => !item.sure ? 'inconclusive' : changeOf(item) > 0 ? 'regression' : 'improvement';
const changeCell = (item, text) => el(item.sure ? `b.toned.${toneOf(item)}` : 'span.faint', text);
const intervalText = item => item.interval ? `${signed(item.interval[0])} to ${signed(item.interval[1])}` : '';

/** Returns where a value lies along a track that holds all these values and zero, in percent. */
function placing(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  return value => high > low ? 100 * (Math.min(high, Math.max(low, value)) - low) / (high - low) : 50;
}

const stretch = (selector, place, from, to) =>
  el(selector, {style: `left: ${place(Math.min(from, to))}%; width: ${Math.abs(place(to) - place(from))}%`});

/** Each block is one ratio, however much the machine's speed moved between the blocks. */
function blocksCard({metric, baseline, candidate, points}, blocks, openable) {
  const [shown, pager] = paged(`blocks.${candidate.name}`, blocks, BLOCKS_PER_PAGE);
  const names = varying(points.map(point => point.parameters));
  const changePct = block => 100 * (block.candidate / block.baseline - 1);
  const place = placing(shown.map(changePct));
  const linked = (run, value) => openable(run) ? el('a', {href: runAddress(run)}, figure(value)) : figure(value);
  const note = `${metric === 'cpu' ? 'CPU µs' : metric === 'tps' ? metric : `${metric} ms`} of two runs that took turns`;
  return shown.length > 0 && card('Blocks', note, el('div.dense', table(shown, [
    ['block', '.faint', block => `${blocks.indexOf(block) + 1} ${spelled(block.point, names)}`],
    [baseline.name, '.number', block => linked(block.baseline_run, block.baseline)],
    [candidate.name, '.number', block => linked(block.candidate_run, block.candidate)],
    ['change', '.number', block => signedPct(changePct(block))],
    ['', '.plot', block => el('div.track', {style: `--tone: var(${candidate.colour})`},
      el('i.zero', {style: `left: ${place(0)}%`}),
      stretch('i.range', place, 0, changePct(block)),
      el('i.dot', {style: `left: ${place(changePct(block))}%`}))],
  ], block => block.candidate_run)), pager);
}

/** Each side's latency as a bar of its parts, and under them a waterfall in which the parts of the change add up to the change. */
function costsCard(comparison) {
  const {costs, baseline, candidate} = comparison;
  if (inPercent(comparison)) {
    return timesCard('Parts of a transaction’s time', 'time', costs.filter(cost => cost.part), comparison, '.plot', part => costName(part.name));
  }
  const nanos = us => Math.round(1000 * us) / 1000;
  const parts = costs.filter(cost => cost.part).map(part => ({...part, baseline: nanos(part.baseline), candidate: nanos(part.candidate)}));
  if (!parts.length) return false;
  const colours = distinctColours(parts.map(part => PART_COLOURS.get(part.name)));
  const colour = part => colours[parts.indexOf(part)];
  const whole = {name: 'in all', baseline: sumOf(parts, part => part.baseline), candidate: sumOf(parts, part => part.candidate)};
  const before = part => part === whole ? 0 : sumOf(parts.slice(0, parts.indexOf(part)), changeOf);
  const place = placing(parts.map(part => before(part) + changeOf(part)));
  // The rest is below zero where the other parts overlap, and has no length then.
  const lengthOf = key => sumOf(parts, part => Math.max(0, part[key]));
  const longest = Math.max(lengthOf('baseline'), lengthOf('candidate'));
  const bar = key => el('div.stack', parts.map(part => el('i', {
    title: `${costName(part.name)}: ${figure(part[key])} µs`,
    style: `width: ${100 * Math.max(0, part[key]) / longest}%; background: var(${colour(part)})`,
  })));
  return card('Where a transaction’s time goes', 'µs; a change in colour is sure',
    el('table.stacks', [[baseline, 'baseline'], [candidate, 'candidate']].map(([side, key]) =>
      el('tr', el('td', side.name), el('td.long', bar(key)), el('td.number', figure(whole[key]))))),
    el('div.summed', table([...parts, whole], [
      ['part', '', part => [part !== whole && swatch(colour(part)), costName(part.name)]],
      [baseline.name, '.number.wide', part => figure(part.baseline)],
      [candidate.name, '.number.wide', part => figure(part.candidate)],
      ['change', '.number', part => part === whole ? signed(changeOf(part)) : changeCell(part, signed(changeOf(part)))],
      ['interval', '.number.wide.faint', intervalText],
      ['', '.plot', part => el(`div.track.${part === whole ? 'total' : toneOf(part)}`,
        el('i.zero', {style: `left: ${place(0)}%`}),
        stretch('i.step', place, before(part), before(part) + changeOf(part)))],
    ])));
}

function workCard(comparison) {
  const {costs, baseline, candidate} = comparison;
  const absolute = !inPercent(comparison);
  const work = costs.filter(cost => !cost.part && (cost.baseline || cost.candidate));
  return work.length > 0 && card('Work per transaction', null, table(work, [
    ['', '', cost => costName(cost.name) + (absolute && cost.unit === 'us' ? ', µs' : '')],
    absolute && [baseline.name, '.number', cost => figure(cost.baseline)],
    absolute && [candidate.name, '.number', cost => figure(cost.candidate)],
    ['change', '.number', cost => changeCell(cost, cost.change_pct == null && absolute ? signed(changeOf(cost)) : signedPct(cost.change_pct))],
  ]));
}

/** Times, such as those of statements or functions, each with the interval of its change. `what` says which times they are. */
function timesCard(title, what, items, comparison, plotClasses, nameOf = item => el('code', item.name)) {
  const {baseline, candidate, points, confidence_pct: confidence} = comparison;
  const absolute = !inPercent(comparison);
  const change = item => absolute ? changeOf(item) : item.change_pct;
  const interval = item => absolute ? item.interval : item.interval_pct;
  const text = absolute ? signed : signedPct;
  const reach = 1.6 * Math.max(...items.map(item => Math.abs(change(item) ?? 0)));
  const place = placing(items.flatMap(item => interval(item) ?? [change(item) ?? 0]).map(value => Math.min(reach, Math.max(-reach, value))));
  const note = absolute
    ? `${what} in µs, and the ${confidence}% interval of its change`
    : `the change of ${what} over the ${points.length} points, and its ${confidence}% interval`;
  return items.length > 0 && card(title, note, table(items, [
    ['', '', item => [nameOf(item), item.presence && [' ', badge(item.presence)]]],
    absolute && [baseline.name, '.number.wide', item => figure(item.baseline)],
    absolute && [candidate.name, '.number.wide', item => figure(item.candidate)],
    ['change', '.number', item => changeCell(item, text(change(item)))],
    ['', plotClasses, item => change(item) != null && el(`div.track.${toneOf(item)}`, {title: interval(item)?.map(text).join(' to ')},
      el('i.zero', {style: `left: ${place(0)}%`}),
      interval(item) && stretch('i.range', place, ...interval(item)),
      el('i.dot', {style: `left: ${place(change(item))}%`}))],
  ]));
}

function comparedTimesCards(comparison) {
  return [
    timesCard('Statements', 'latency', comparison.statements, comparison, '.plot.wide'),
    timesCard('Functions', 'own CPU time per transaction', comparison.functions.slice(0, MOST_FUNCTIONS), comparison, '.plot.slim'),
  ];
}

/** What one run's transactions cost. */
function breakdownCards({per_transaction: costs, statements}, flame) {
  const listed = Object.entries(costs).filter(([, value]) => value > 0).sort(([a], [b]) => b.endsWith('_us') - a.endsWith('_us'));
  const ranked = (rows, unit) => table(rows, [
    ['', '', ([name]) => el('code', name)],
    [unit, '.number', ([, value]) => figure(value)],
    ['', '.plot.slim', ([, value]) => el('div.track',
      el('i.bar', {style: `width: ${100 * value / Math.max(...rows.map(row => row[1]))}%; --tone: var(--c2)`}))],
  ]);
  return [
    el('div.pair',
      listed.length > 0 && card('Costs per transaction', null, el('table', listed.map(([name, value]) =>
        el('tr', el('td', costName(name)), el('td.number', figure(value) + (name.endsWith('_us') ? ' µs' : '')))))),
      flame && card('Busiest functions', 'own CPU time per transaction',
        ranked([...ownTimes(flame)].map(([name, [us]]) => [name, us]).sort((a, b) => b[1] - a[1]).slice(0, MOST_FUNCTIONS), 'µs'))),
    statements.length > 0 && card('Statements', 'latency', ranked(statements.map(({text, latency_ms: ms}) => [text, ms]), 'ms')),
  ];
}
