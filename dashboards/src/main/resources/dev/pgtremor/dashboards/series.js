// How the runs of each series differ, and the findings across runs.

const SERIES_PER_PAGE = 60;
const CONCLUSIONS_PER_PAGE = 30;

/** With a rate limit, every run has the same throughput, and what differs is the latency. */
function seriesCards(all, runs, styles, openable) {
  const runsOf = groupedBy(runs, run => run.series);
  const variantOf = ({experiment, series}) => ({experiment, variant: series.variant});
  // What differs only between variants is what they are, and no point of a sweep.
  const names = unique([...groupedBy(all, snapshot => styles.name(variantOf(snapshot))).values()]
    .flatMap(own => varying(own.map(({series}) => series.parameters))));
  const rows = all.filter(({id, series}) => series.runs > 1 && runsOf.has(id)).map(snapshot => {
    const own = runsOf.get(snapshot.id);
    const byLatency = own.every(run => run.rate_limited && run.latency_ms > 0);
    const dots = own.map(run => ({run, value: byLatency ? run.latency_ms : run.tps})).filter(({value}) => value > 0);
    const values = dots.map(({value}) => value);
    const {series} = snapshot;
    return {
      id: snapshot.id, ...variantOf(snapshot), revision: series.revision, point: spelled(series.parameters, names), runs: series.runs, byLatency, dots,
      mean: (byLatency ? series.geomean_latency_ms : series.geomean_tps) ?? geometricMean(values),
      cvPct: byLatency ? cvPctOf(values) : series.cv_pct,
    };
  }).sort((a, b) => inNaturalOrder(a.point, b.point) || styles.place(a) - styles.place(b));
  const revisions = shortNames(runs.map(run => run.revision));
  return [false, true].map(byLatency => seriesCard(rows.filter(row => row.byLatency === byLatency), byLatency, styles, revisions, openable));
}

const geometricMean = values => Math.exp(sumOf(values, Math.log) / values.length);

function cvPctOf(values) {
  const mean = sumOf(values, value => value) / values.length;
  return values.length < 2 ? null : 100 * Math.sqrt(sumOf(values, value => (value - mean) ** 2) / (values.length - 1)) / mean;
}

/** Each run as a dot, against the mean of all variants at its point, so that noise and a change can be told apart by eye. */
function seriesCard(rows, byLatency, styles, revisions, openable) {
  const [shown, pager] = paged(byLatency ? 'latencies' : 'series', rows, SERIES_PER_PAGE);
  const unit = byLatency ? 'ms' : 'tps';
  const centres = new Map([...groupedBy(rows, row => row.point)].map(([point, peers]) => [point, geometricMean(peers.map(row => row.mean))]));
  const offset = (row, value) => 100 * (value / centres.get(row.point) - 1);
  const reach = shown.reduce((most, row) => row.dots.reduce((own, {value}) => Math.max(own, Math.abs(offset(row, value))), most), 2);
  const dot = (row, {run, value}) => el(openable(run.id) ? 'a.dot' : 'i.dot', {
    key: run.id, href: openable(run.id) ? runAddress(run.id) : null, title: [`${figure(value)} ${unit}`, run.note].filter(Boolean).join(': '),
    style: `left: ${50 + 50 * offset(row, value) / reach}%; --tone: var(${styles.colour(row)})`,
  });
  const note = `each dot is a run’s ${byLatency ? 'latency' : 'tps'}, within ±${figure(reach)}% of its point’s geometric mean`;
  return rows.length > 0 && card('From run to run', note, table(shown, [
    ['series', '', row => [swatch(styles.colour(row)), styles.name(row), ' ', el('span.faint', revisionLabel(row.revision, revisions), ` ${row.point}`)]],
    ['runs', '.number.wide', row => figure(row.runs)],
    [byLatency ? 'latency ms' : 'tps', '.number', row => figure(row.mean)],
    ['CV', '.number', row => row.cvPct == null ? '–' : `${row.cvPct.toFixed(1)}%`],
    ['', '.plot', row => el('div.track', el('i.zero', {style: 'left: 50%'}), row.dots.map(each => dot(row, each)))],
  ]), pager);
}

/** A finding leads to its run, or else to the runs of its variant. `openable` is left out on the run's own page. */
function conclusionsCard(findings, runs, openable) {
  const [shown, pager] = paged('conclusions', findings, CONCLUSIONS_PER_PAGE);
  const link = ({run, experiment, variant}) => run
    ? openable(run) && el('a', {href: runAddress(run)}, 'see the run')
    : runs.some(each => each.variant === variant && openable(each.id)) && el('a', {href: runsAddress({experiment, variant})}, 'see the runs');
  return findings.length > 0 && card('Findings across runs', null, el('div.stacked.headless', table(shown, [
    ['kind', '.whole', finding => badge(finding.kind)],
    ['what happened', '.line.last', finding => finding.message],
    ['cause', '.whole', finding => finding.cause && finding.cause !== 'unknown' && `likely cause: ${finding.cause}`],
    openable && ['runs', '.whole', link],
  ])), pager);
}
