// A variant over its revisions: where its level changed, and a chart for each of its points.

const TRACKS_PER_PAGE = 12;

/** Such as "−10.2% tps". */
function historyChange({tracks}, {change_pct: changePct}) {
  const metrics = unique(tracks.map(track => track.metric));
  return changePct == null ? 'fails' : `${signedPct(changePct)}${metrics.length === 1 ? ` ${METRIC_NOUNS[metrics[0]]}` : ''}`;
}

/** `runs` are those that can be opened. */
function historyCards({id, experiment, history}, runs, styles) {
  const {variant, revisions, tracks, changes, notes} = history;
  const revisionNames = revisions.map(revision => revision.name);
  const short = shortNames([...revisionNames, ...changes.map(change => change.revision)]);
  const names = varying(tracks.map(track => track.parameters));
  const runsOf = groupedBy(runs.filter(run => run.experiment === experiment && run.variant === variant && !run.excluded), run => run.revision);
  // One run is opened at once, and several are listed.
  const linkTo = (revision, point) => {
    const own = (runsOf.get(revision) ?? []).filter(run => Object.entries(point).every(([name, value]) => run.parameters[name] === value));
    return own.length > 0 && {
      href: own.length === 1 ? runAddress(own[0].id) : runsAddress({experiment, variant, revision, q: searchFor(point)}),
      title: `${revision}: ${counted(own.length, 'run')}`,
    };
  };
  // A band covers the revisions at which the change may have begun, or over which it crept.
  const marks = changes.filter(change => revisionNames.includes(change.by))
    .map(change => [change.kind, revisionNames.indexOf(change.after), revisionNames.indexOf(change.by)]);
  const latest = revisions.at(-1);
  const note = `${counted(revisions.length, 'revision')}, up to ${short.get(latest.name)}${latest.start_ms ? ` of ${started(latest.start_ms)}` : ''}`;
  const [shown, pager] = paged(`tracks.${variant}`, tracks, TRACKS_PER_PAGE);
  const chart = track => {
    const byRevision = new Map(track.marks.map(mark => [mark.revision, mark]));
    const along = key => revisions.map((_, at) => byRevision.get(at)?.[key] ?? null);
    const {paired_with: reference, tool, ...workload} = track.parameters;
    const point = Object.fromEntries(Object.entries(workload).filter(([name]) => names.includes(name)));
    return chartCard(`${spelled(track.parameters)} ${track.metric}`, {
      title: `${reference ? `${METRIC_TITLES[track.metric].replace(/ in .s$/, '')} in % of ${reference}` : METRIC_TITLES[track.metric]} by revision`,
      note: spelled(track.parameters, names), height: 220, zoom: zoomInRevisions(variant, revisionNames),
      x: revisions.map((_, at) => at), xLabel: 'revision', names: revisionNames.map(name => short.get(name)), marks, labelled: true,
      lines: [
        {
          label: variant, colour: styles.colour({experiment, variant}), values: along('value'), dots: true,
          links: revisionNames.map((name, at) => byRevision.has(at) && linkTo(name, point)),
        },
        {label: variant === 'level' ? 'its level' : 'level', colour: '--ink', values: along('level')},
      ],
    });
  };
  return keyed(id, [
    card(`History of ${styles.name({experiment, variant})}`, note, changes.length === 0
      ? el('p.faint', 'No change of level has been found.')
      : el('div.stacked', table([...changes].reverse(), [
        ['', '.whole', change => badge(change.undone ? 'undone' : change.kind)],
        ['change', '.number', change => historyChange(history, change)],
        ['revision', '.whole', ({revision}) => el(linkTo(revision, {}) ? 'a' : 'span', linkTo(revision, {}), revisionLabel(revision, short))],
        ['', '.line', change => change.message],
      ])), notes.map(({message}) => el('p', `Note: ${message}`))),
    el('div', el('div.pair', shown.map(chart)), pager),
  ]);
}

/** The series of each variant's latest revision: the history shows the others. */
function ofLatestRevisions(series, histories) {
  const latest = new Map(histories.map(({history}) => [history.variant, history.revisions.at(-1).name]));
  return series.filter(({series: {variant, revision}}) => !latest.has(variant) || latest.get(variant) === revision);
}
