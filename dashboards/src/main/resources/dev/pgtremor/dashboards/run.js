// The view of one run.

const FINDINGS_PER_PAGE = 100;

/** A finding is zoomed to with at least this much of the run on either side. */
const FINDING_MARGIN_S = 10;

/** These span most of a run, and would shade out all else. The parts of a recurring finding are marked instead. */
const UNMARKED_KINDS = ['drift', 'recurring', 'behind-rate', 'checkpoint', 'old-snapshot', 'busy-host', 'client-bound'];

const isPart = finding => finding[5] != null;

/** `row` is the run in the overview, and `conclusions` are the findings across runs that name it. */
function runView(picture, row, colour, conclusions) {
  const {result} = picture;
  const findings = picture.findings.filter(finding => !isPart(finding));
  // Only the pipeline knows that a silent run was given up.
  const status = result.status === 'running' && row?.status === 'incomplete' ? row.status : result.status;
  const costs = result.breakdown?.per_transaction ?? {};
  const unnamed = result.experiment === 'default' && result.variant === 'default';
  return [
    el('h1', unnamed ? `${result.tool ?? 'a'} run` : [el('a', {href: experimentAddress(result.experiment)}, result.experiment), ` / ${result.variant}`],
      ' ', badge(status), row?.excluded && [' ', badge('excluded')]),
    el('p.faint', [result.id, started(result.start_ms), row?.file, spelled(result.parameters)].filter(Boolean).join(' · ')),
    row?.note && el('p.note', row.note),
    el('div.tiles',
      tile(figure(result.tps), 'tps'),
      result.latency_ms != null && tile(`${figure(result.latency_ms)} ms`, 'mean latency'),
      result.stddev_ms != null && tile(`${figure(result.stddev_ms)} ms`, 'latency stddev'),
      result.latency_p99_ms != null && tile(`${figure(result.latency_p99_ms)} ms`, 'p99 latency'),
      costs.server_cpu_us != null && tile(`${figure(costs.server_cpu_us)} µs`, 'server CPU each'),
      result.intervals === 0 && findings.length === 0
        ? tile('–', 'no progress lines to look for spikes in')
        : tile(figure(findings.length), `${findings.length === 1 ? 'finding' : 'findings'} in ${figure(result.elapsed_s)} s`)),
    runCharts(picture, colour),
    result.breakdown && breakdownCards(result.breakdown, picture.flame),
    flameCard(picture.flame),
    conclusionsCard(conclusions),
    circumstancesCard(result),
  ];
}

function runCharts({result, findings, progress, percentiles, waits, wal, cpu, log}, colour) {
  const marks = findings.filter(([kind]) => !UNMARKED_KINDS.includes(kind)).sort((a, b) => a[1] - b[1]);
  const endS = Math.max(result.elapsed_s, ...[waits, wal, cpu].map(trace => trace.t.at(-1) ?? 0));
  const zoom = zoomInSeconds();
  const chart = ({x, averaged}, title, note, lines, more) => lines.length > 0 && chartCard(title, {
    title, note, x, averaged, lines, zoom, marks, logMarks: log.marks, stepped: true, ...more,
  });
  const ofColumns = (steps, title, note, lines, more) => chart(steps, title, note,
    lines.filter(([, column]) => steps.columns[column]).map(([label, column, own]) => ({label, colour: own, values: steps.columns[column]})), more);
  const [ofProgress, ofWaits] = [stepsOf(progress, endS), stepsOf(waits, endS)];
  // With a rate limit, the throughput is given, and the latency is the result.
  const byLatency = result.course.rate_limited && (ofProgress.columns.latency ?? ofProgress.columns.percentile);
  const leading = {labelled: true, height: 210};
  const hint = '; drag to zoom';
  const throughput = ofColumns(ofProgress, 'Throughput', `transactions a second${byLatency ? '' : hint}`, [['tps', 'tps', colour]], !byLatency && leading);
  const latency = ofColumns(ofProgress, 'Latency', `ms${ofProgress.columns.stddev ? '; a short pause shows in the stddev' : ''}${byLatency ? hint : ''}`,
    [['mean', 'latency', colour], ['stddev', 'stddev', '--c4'], ['percentile', 'percentile', '--c3']], byLatency && leading);
  return [
    byLatency ? [latency, throughput] : [throughput, latency],
    ofColumns(stepsOf(percentiles, endS), 'Latency percentiles', 'ms, from the log of pgbench -l',
      [['p50', 'p50', colour], ['p95', 'p95', '--c2'], ['p99', 'p99', '--c3'], ['p99.9', 'p99.9', '--c1'], ['max', 'max', '--c4']], {byDecades: true}),
    findingsCard(findings, result.id, endS),
    logCard(log, result.id),
    chart(ofWaits, 'What the backends did', 'active backends by wait event', waitLines(ofWaits, findings), {stacked: true}),
    el('div.pair',
      ofColumns(stepsOf(cpu, endS), 'Host CPU', '% of all cores', [['busy', 'busy', '--c2'], ['client', 'client', '--c0'], ['other work', 'other', '--c3'],
        ['I/O wait', 'I/O wait', '--c1'], ['steal', 'steal', '--c4']], {top: 100}),
      ofColumns(stepsOf(wal, endS), 'WAL', 'MB a second', [['WAL', 'WAL', '--c3']])),
  ];
}

function findingsCard(findings, run, endS) {
  const zoomedTo = (fromS, toS) => {
    const marginS = Math.max(FINDING_MARGIN_S, (toS - fromS) / 2);
    return runAddress(run, {from: Math.max(0, Math.floor(fromS - marginS)), to: Math.ceil(Math.min(endS, toS + marginS))});
  };
  const list = (name, some) => {
    const [shown, pager] = paged(name, some, FINDINGS_PER_PAGE);
    return el('div.stacked', table(shown, [
      ['kind', '.whole', ([kind]) => badge(kind)],
      ['when', '.whole', ([, fromS, toS]) => fromS != null && toS != null && el('a', {href: zoomedTo(fromS, toS), title: 'Zoom in'}, timeSpan(fromS, toS))],
      some.some(finding => finding[4]) && ['likely cause', '.whole', finding => finding[4] && [el('span.narrow.faint', 'likely cause: '), finding[4]]],
      ['what happened', '.line', finding => finding[0] === 'recurring' ? withParts(finding) : [finding[3], finding[6].map(line => el('div.quoted', line))]],
    ], ([kind, fromS]) => `${kind} ${fromS}`), pager);
  };
  const withParts = whole => {
    const index = findings.indexOf(whole);
    const parts = findings.filter(finding => finding[5] === index);
    return parts.length ? folded(`${run} ${whole[1]}`, whole[3], list(`parts.${index}`, parts)) : whole[3];
  };
  const wholes = findings.filter(finding => !isPart(finding));
  return wholes.length > 0 && card('Findings', null, list('findings', wholes));
}

function logCard({entries, marks}, run) {
  const summary = `${figure(entries)} ${entries === 1 ? 'entry' : 'entries'}${marks.length < entries ? `, of which ${figure(marks.length)} are shown` : ''}`;
  return entries > 0 && card('Server log', 'the triangles under the charts', folded(`${run} log`, summary, el('div.stacked', table(marks, [
    ['when', '.whole', ([atS]) => `${figure(atS)} s`],
    ['kind', '.whole', ([, kind]) => el('span.badge', {style: `--tone: var(${LOG_COLOURS[kind]})`}, kind)],
    ['entry', '.line', ([, , line]) => el('div.quoted', line)],
  ]))));
}

function circumstancesCard({tool, tool_version: version, revision, block, server, host}) {
  const facts = [
    ['client', version && `${tool} ${version}`],
    ['revision', revision],
    ['paired', block && `with ${block.against}, in turns of ${figure(block.turn_ms)} ms on CPU ${block.cpus}; only its own turns count`],
    ['server', server && `PostgreSQL ${server.version}, by ${server.connection}${server.port ? `, port ${server.port}` : ''}`
      + `${server.pooler ? ', behind a pooler' : ''}${server.local ? ', on this host' : ''}`],
    ['settings', server && (spelled(server.settings) || 'all at their defaults')],
    ['host', host && [`${host.cpus} × ${host.cpu ?? 'CPU'}`, host.memory_bytes && `${figure(host.memory_bytes / 2 ** 30)} GiB`,
      `kernel ${host.kernel}`, host.hypervisor && `under ${host.hypervisor}`].filter(Boolean).join(', ')],
  ].filter(([, text]) => text);
  return facts.length > 0 && card('Circumstances', null, el('table', facts.map(([name, text]) => el('tr', el('td.faint.whole', name), el('td', text)))));
}
