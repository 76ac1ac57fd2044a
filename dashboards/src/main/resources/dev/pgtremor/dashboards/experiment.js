// The view of an experiment: its verdicts, their curves, and its series.

const MOST_CURVES = 8;

/** With no name, shows all that the overview holds, as a report does. */
function experimentView(overview, name, openable) {
  const own = item => name == null || item.experiment === name;
  const runs = overview.runs.filter(own);
  const verdicts = overview.verdicts.filter(own);
  const series = overview.series.filter(own);
  const histories = overview.histories.filter(own);
  const colour = variantColours(overview, name);
  const names = [...new Set(runs.map(run => run.experiment))].filter(each => each !== 'default');
  const sides = verdicts.map(({comparison}) => `${comparison.candidate.name} against ${comparison.baseline.name}`);
  return [
    el('h1', name ?? (names.join(', ') || sides.join(', ') || 'Runs')),
    el('p.faint', `${counted(runs.length, 'run')} in ${figure(series.length)} series`),
    verdicts.map(verdict => verdictCards(verdict, overview.details[verdict.id], colour, openable)),
    histories.map(history => historyCards(history, colour)),
    seriesCard(ofLatestRevisions(series, histories), runs, colour, openable),
    conclusionsCard(overview.findings.filter(own).filter(finding => !['regression', 'improvement'].includes(finding.kind))),
    runsCard(overview, runs.filter(run => openable(run.id))),
  ];
}

function verdictCards(verdict, details, colour, openable) {
  const {id, comparison} = verdict;
  const flame = details?.profiled && flameOf(verdict);
  const {baseline, candidate, points, waits, differences, caveats} = comparison;
  const names = varying(points.map(point => point.parameters));
  return [
    el(`section.card.verdict.${comparison.verdict}`,
      comparison.change_pct != null && el('b', signedPct(comparison.change_pct)), badge(comparison.verdict),
      comparison.design !== 'unknown' && [' ', el('span.badge.design', comparison.design)],
      el('p', comparison.message.replace(/^[^:]*: /, '')),
      comparison.explanation && el('p', comparison.explanation),
      comparison.further_runs != null && el('p.faint', `About ${comparison.blocks == null ? counted(comparison.further_runs, 'more run') : counted(Math.ceil(comparison.further_runs / 2), 'more block')} should tell more.`),
      points.length > 0 && table([baseline, candidate], [
        ['', '', side => [swatch(colour(side.name)), side.name]],
        ['runs', '.number', side => figure(side.runs) + (side.failed ? ` + ${side.failed} failed` : '')],
        ['tps', '.number', side => figure(side.tps)],
        baseline.cv_pct != null && ['CV', comparison.blocks == null ? '.number' : '.number.wide', side => side.cv_pct == null ? '–' : `${side.cv_pct.toFixed(1)}%`],
        baseline.latency_ms != null && ['latency ms', comparison.costs.length ? '.number.wide' : '.number', side => figure(side.latency_ms)],
        baseline.stddev_ms != null && ['stddev', '.number.wide', side => figure(side.stddev_ms)],
        cpuUs(comparison, 'baseline') != null && ['CPU µs', '.number', side => figure(cpuUs(comparison, side === baseline ? 'baseline' : 'candidate'))],
        baseline.peak && ['peak at', '.number.wide', side => spelled(side.peak, names)],
      ])),
    el('div.pair', scalingCurves(id, comparison, names, colour)),
    points.length > 1 && pointsCard(comparison, names),
    points.length > 1 && pointWaitsCard(comparison, names),
    costsCard(comparison),
    el('div.pair', blocksCard(comparison, details?.blocks ?? [], colour, openable), workCard(comparison)),
    comparedTimesCards(comparison),
    flameCard(`${id} ${flame?.version}`, flame, comparison),
    el('div.pair',
      waits.length > 0 && waitsCard(comparison, colour),
      differences.length + caveats.length > 0 && card('Before you trust it', null,
        differences.length > 0 && table(differences, [
          ['differs in', '', row => row.name], [baseline.name, '', row => row.baseline], [candidate.name, '', row => row.candidate]]),
        el('ul', caveats.map(caveat => el('li', caveat.message))))),
  ];
}

/** The CPU time of the client and of all the server's processes for one transaction of a side, if both are known. */
function cpuUs({costs}, side) {
  const [server, client, background] = ['server', 'client', 'background'].map(who => costs.find(cost => cost.name === `${who}_cpu_us`)?.[side]);
  return server == null || client == null ? null : server + client + (background ?? 0);
}

/** One chart along clients, or another number that varies, for each setting of the remaining parameters. */
function scalingCurves(id, {points, metric, baseline, candidate}, names, colour) {
  const numeric = names.filter(name => points.every(point => typeof point.parameters[name] === 'number'));
  const axis = numeric.includes('clients') ? 'clients' : numeric[0];
  const rest = names.filter(name => name !== axis && !(name === 'threads' && axis === 'clients'));
  const curves = new Map();
  for (const point of axis ? points : []) {
    const setting = spelled(point.parameters, rest);
    curves.set(setting, [...curves.get(setting) ?? [], point].sort((a, b) => a.parameters[axis] - b.parameters[axis]));
  }
  return [...curves].filter(([, curve]) => curve.length > 1).slice(0, MOST_CURVES).map(([setting, curve]) => chartCard(`${id} ${setting} ${curve.length}`, {
    title: `${METRIC_TITLES[metric]} by ${axis}`, note: setting, scatter: true, height: 240, xLabel: axis,
    x: curve.map(point => point.parameters[axis]),
    lines: [[baseline, 'baseline'], [candidate, 'candidate']].map(([side, key]) => ({
      label: side.name, colour: colour(side.name), values: curve.map(point => point[key].value),
    })),
  }));
}

function pointsCard({points, baseline, candidate, confidence_pct: confidence}, names) {
  // Very wide intervals run off the edge, so that they do not squeeze the changes themselves into a dot.
  const reach = 1.6 * Math.max(3, ...points.map(point => Math.abs(point.change_pct)));
  const low = Math.max(-reach, Math.min(0, ...points.map(point => point.interval_pct[0])));
  const high = Math.min(reach, Math.max(0, ...points.map(point => point.interval_pct[1])));
  const place = pct => 100 * (Math.min(high, Math.max(low, pct)) - low) / (high - low);
  return card('Change by point', `with its ${confidence}% interval`, table(points, [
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

function waitsCard({waits, baseline, candidate}, colour) {
  const largest = Math.max(...waits.flatMap(wait => [wait.baseline, wait.candidate]));
  const amount = (wait, value) => wait.unit === 'share' ? `${(100 * value).toFixed(1)}%` : figure(value);
  const bar = (value, side, top) => el('i.bar', {style: `top: ${top}%; width: ${100 * value / largest}%; --tone: var(${colour(side.name)})`});
  return card('Where the waiting moved', waits[0].unit === 'share' ? 'share of active time' : 'blocks per acquisition', table(waits, [
    ['event', '', wait => wait.name],
    ['', '.plot', wait => el('div.track', bar(wait.baseline, baseline, 28), bar(wait.candidate, candidate, 72))],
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

/** Each run as a dot, against the mean of all variants at its point, so that noise and a change can be told apart by eye. */
function seriesCard(all, runs, colour, openable) {
  // What differs only between variants is what they are, and no point of a sweep.
  const names = [...new Set(all.flatMap(({series}) =>
    varying(all.filter(other => other.series.variant === series.variant).map(other => other.series.parameters))))];
  const label = ({series}) => spelled(series.parameters, names);
  const shown = all.filter(({series}) => series.runs > 1).sort((a, b) => label(a).localeCompare(label(b), 'en', {numeric: true}));
  const counting = runs.filter(run => shown.some(({id}) => id === run.series));
  const centres = new Map(shown.map(snapshot => {
    const peers = shown.filter(other => label(other) === label(snapshot));
    return [snapshot.id, peers.reduce((sum, {series}) => sum + series.mean_tps, 0) / peers.length];
  }));
  const offset = run => 100 * (run.tps / centres.get(run.series) - 1);
  const reach = counting.reduce((most, run) => Math.max(most, Math.abs(offset(run))), 2);
  const dot = run => el(openable(run.id) ? 'a.dot' : 'i.dot', openable(run.id) && {href: runAddress(run.id)}, {
    title: `${figure(run.tps)} tps`, style: `left: ${50 + 50 * offset(run) / reach}%; --tone: var(${colour(run.variant)})`,
  });
  return counting.length > 0 && card('From run to run', `each dot is a run, within ±${figure(reach)}% of its point’s mean`, table(shown, [
    ['series', '', snapshot => [swatch(colour(snapshot.series.variant)), snapshot.series.variant, el('span.faint', ` ${snapshot.series.revision ?? ''} ${label(snapshot)}`)]],
    ['runs', '.number.wide', ({series}) => figure(series.runs)],
    ['mean tps', '.number', ({series}) => figure(series.mean_tps)],
    ['CV', '.number', ({series}) => `${series.cv_pct.toFixed(1)}%`],
    ['', '.plot', ({id}) => el('div.track', el('i.zero', {style: 'left: 50%'}), counting.filter(run => run.series === id).map(dot))],
  ]));
}

function conclusionsCard(findings) {
  return findings.length > 0 && card('Findings across runs', null, el('table', findings.map(finding =>
    el('tr', el('td.whole', badge(finding.kind)), el('td', finding.message),
      el('td.whole', finding.cause && finding.cause !== 'unknown' ? `likely cause: ${finding.cause}` : '')))));
}
