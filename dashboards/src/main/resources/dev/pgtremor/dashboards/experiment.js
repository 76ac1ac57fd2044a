// The view of an experiment: its verdicts, their curves, and its series.

const CURVES_PER_PAGE = 8;

/** With no name, shows all that the overview holds, as a report does. */
function experimentView(overview, name, openable) {
  const own = item => name == null || item.experiment === name;
  const runs = overview.runs.filter(own);
  const verdicts = overview.verdicts.filter(own);
  const series = overview.series.filter(own);
  const histories = overview.histories.filter(own);
  const styles = variantStyles(runs, verdicts);
  const listed = runs.filter(run => openable(run.id));
  const names = unique(runs.map(run => run.experiment)).filter(each => each !== 'default');
  const sides = verdicts.map(({comparison}) => `${comparison.candidate.name} against ${comparison.baseline.name}`);
  return [
    el('h1', name ?? (names.join(', ') || sides.join(', ') || 'Runs')),
    el('p.faint', `${counted(runs.length, 'run')} in ${figure(series.length)} series`),
    verdicts.map(verdict => keyed(verdict.id, verdictCards(verdict, overview.details[verdict.id], styles, openable))),
    histories.map(history => historyCards(history, listed, styles)),
    seriesCards(ofLatestRevisions(series, histories), runs, styles, openable),
    conclusionsCard(overview.findings.filter(own).filter(finding => !['regression', 'improvement'].includes(finding.kind)), runs, openable),
    runsCard(listed, () => styles),
  ];
}

function verdictCards(verdict, details, styles, openable) {
  const comparison = styles.sided(verdict.comparison);
  const {baseline, candidate, points, waits, differences, caveats} = comparison;
  const names = varying(points.map(point => point.parameters));
  return [
    el(`section.card.verdict.${comparison.verdict}`,
      comparison.change_pct != null && el('b', signedPct(comparison.change_pct), el('small', ` ${METRIC_NOUNS[comparison.metric]}`)), ' ', badge(comparison.verdict),
      comparison.design !== 'unknown' && [' ', el('span.badge.design', comparison.design)],
      el('p', comparison.message.replace(/^[^:]*: /, '')),
      comparison.explanation && el('p', comparison.explanation),
      comparison.further_runs != null && el('p.faint', `About ${comparison.blocks == null ? counted(comparison.further_runs, 'more run') : counted(Math.ceil(comparison.further_runs / 2), 'more block')} should tell more.`),
      points.length > 0 && sidesTable(comparison, names)),
    scalingCurves(comparison, names),
    points.length > 1 && pointsCard(comparison, names),
    points.length > 1 && pointWaitsCard(comparison, names),
    costsCard(comparison),
    el('div.pair', blocksCard(comparison, details?.blocks ?? [], openable), workCard(comparison)),
    comparedTimesCards(comparison),
    details?.profiled && flameCard(flameOf(verdict), comparison),
    el('div.pair',
      waits.length > 0 && waitsCard(comparison),
      differences.length + caveats.length > 0 && card('Before you trust it', null,
        differences.length > 0 && table(differences, [
          ['differs in', '', row => row.name], [baseline.name, '', row => row.baseline], [candidate.name, '', row => row.candidate]]),
        el('ul', caveats.map(caveat => el('li', caveat.message))))),
  ];
}

/** A mean over the points of a sweep is a figure that no run had, so only a single point has its means shown. */
function sidesTable(comparison, names) {
  const {baseline, candidate, points, metric, blocks, costs} = comparison;
  const single = points.length === 1;
  const byLatency = metric === 'latency';
  const cpuOf = side => cpuUs(comparison, side === baseline ? 'baseline' : 'candidate');
  return [
    table([baseline, candidate], [
      ['', '', side => [swatch(side.colour), side.name]],
      ['runs', '.number', side => figure(side.runs) + (side.failed ? ` + ${side.failed} failed` : '')],
      single && ['tps', byLatency ? '.number.wide' : '.number', side => figure(side.tps)],
      single && baseline.cv_pct != null && ['CV', blocks == null ? '.number' : '.number.wide', side => side.cv_pct == null ? '–' : `${side.cv_pct.toFixed(1)}%`],
      single && baseline.latency_ms != null && ['latency ms', costs.length && !byLatency ? '.number.wide' : '.number', side => figure(side.latency_ms)],
      single && baseline.stddev_ms != null && ['stddev', '.number.wide', side => figure(side.stddev_ms)],
      single && cpuOf(baseline) != null && ['CPU µs', '.number', side => figure(cpuOf(side))],
      baseline.peak && ['peak at', '.number.wide', side => spelled(side.peak ?? {}, names)],
    ]),
    baseline.runs + candidate.runs > 2 * points.length && el('p.faint.small', 'Means over runs are geometric.'),
  ];
}

/** The CPU time of the client and of all the server's processes for one transaction of a side, if both are known. */
function cpuUs({costs}, side) {
  const [server, client, background] = ['server', 'client', 'background'].map(who => costs.find(cost => cost.name === `${who}_cpu_us`)?.[side]);
  return server == null || client == null ? null : server + client + (background ?? 0);
}

/** One chart along clients, or another number that varies, for each setting of the remaining parameters. */
function scalingCurves({points, metric, baseline, candidate}, names) {
  const numeric = names.filter(name => points.every(point => typeof point.parameters[name] === 'number'));
  const axis = numeric.includes('clients') ? 'clients' : numeric[0];
  const rest = names.filter(name => name !== axis && !(name === 'threads' && axis === 'clients'));
  const curves = [...groupedBy(axis ? points : [], point => spelled(point.parameters, rest))].filter(([, curve]) => curve.length > 1);
  const [shown, pager] = paged(`curves.${candidate.name}`, curves, CURVES_PER_PAGE);
  const errorBar = ({value, sd_pct: sdPct}) => sdPct == null ? null : [-1, 1].map(sign => value * Math.exp(sign * sdPct / 100));
  const chart = ([setting, curve]) => {
    curve.sort((a, b) => a.parameters[axis] - b.parameters[axis]);
    const lines = [[baseline, 'baseline'], [candidate, 'candidate']].map(([side, key]) => ({
      label: side.name, colour: side.colour, values: curve.map(point => point[key].value), errors: curve.map(point => errorBar(point[key])),
    }));
    const bars = lines.some(line => line.errors.some(Boolean)) ? 'bars are ±1 standard deviation, where a point has repeats' : 'no error bars, as no point has repeats';
    return chartCard(setting, {
      title: `${METRIC_TITLES[metric]} by ${axis}`, note: [setting, bars].filter(Boolean).join('; '), scatter: true, height: 240, xLabel: axis,
      x: curve.map(point => point.parameters[axis]), lines,
    });
  };
  return el('div', el('div.pair', shown.map(chart)), pager);
}

function pointsCard({points, metric, baseline, candidate, confidence_pct: confidence}, names) {
  // Very wide intervals run off the edge, so that they do not squeeze the changes themselves into a dot.
  const reach = 1.6 * Math.max(3, ...points.map(point => Math.abs(point.change_pct)));
  const low = Math.max(-reach, Math.min(0, ...points.map(point => point.interval_pct[0])));
  const high = Math.min(reach, Math.max(0, ...points.map(point => point.interval_pct[1])));
  const place = pct => 100 * (Math.min(high, Math.max(low, pct)) - low) / (high - low);
  return card('Change by point', `of ${METRIC_NOUNS[metric]}, with its ${confidence}% interval`, table(points, [
    ['point', '', point => spelled(point.parameters, names)],
    [baseline.name, '.number.wide', point => figure(point.baseline.value)],
    [candidate.name, '.number.wide', point => figure(point.candidate.value)],
    ['change', '.number', point => signedPct(point.change_pct)],
    ['', '.plot', ({verdict, change_pct: change, interval_pct: [from, to]}) => el(`div.track.${verdict}`,
      {title: `${verdict}: ${signedPct(from)} to ${signedPct(to)}`},
      el('i.zero', {style: `left: ${place(0)}%`}),
      el('i.range', {style: `left: ${place(from)}%; width: ${place(to) - place(from)}%`}),
      el('i.dot', {style: `left: ${place(change)}%`}))],
    ['', '.whole.wide', point => badge(point.verdict)],
  ]));
}

function waitsCard({waits, baseline, candidate}) {
  const largest = Math.max(...waits.flatMap(wait => [wait.baseline, wait.candidate]));
  const amount = (wait, value) => wait.unit === 'share' ? `${(100 * value).toFixed(1)}%` : figure(value);
  const bar = (value, side, top) => el('i.bar', {style: `top: ${top}%; width: ${100 * value / largest}%; --tone: var(${side.colour})`});
  return card('Where the waiting moved', waits[0].unit === 'share' ? 'share of active time' : 'blocks per acquisition', table(waits, [
    ['event', '', wait => wait.name],
    ['', '.plot.slim', wait => el('div.track', bar(wait.baseline, baseline, 28), bar(wait.candidate, candidate, 72))],
    [baseline.name, '.number', wait => amount(wait, wait.baseline)],
    [candidate.name, '.number', wait => amount(wait, wait.candidate)],
  ]));
}

/** A queue that forms only past the knee is lost in the mean over a sweep. */
function pointWaitsCard({points, baseline, candidate}, names) {
  const sampled = points.filter(point => point.waits.length > 0);
  const share = value => `${Math.round(100 * value)}%`;
  return sampled.length > 0 && card('Waits by point', `share of active time, ${baseline.name} → ${candidate.name}`, table(sampled, [
    ['point', '', point => spelled(point.parameters, names)],
    ['largest moves', '', point => point.waits.map(wait => `${wait.name} ${share(wait.baseline)} → ${share(wait.candidate)}`).join(' · ')],
  ]));
}
