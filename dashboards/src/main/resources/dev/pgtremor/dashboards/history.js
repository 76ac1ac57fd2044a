// A variant over its revisions: where its level changed, and a chart for each of its points.

const MOST_TRACKS = 12;

function historyCards({id, history: {variant, revisions, tracks, changes, notes}}, colour) {
  const place = name => revisions.findIndex(revision => revision.name === name);
  const names = varying(tracks.map(track => track.parameters));
  // A band covers the revisions at which the change may have begun, or over which it crept.
  const marks = changes.filter(change => place(change.by) >= 0).map(change => [change.kind, place(change.after), place(change.by)]);
  const latest = revisions.at(-1);
  const note = `${counted(revisions.length, 'revision')}, up to ${latest.name} of ${started(latest.start_ms)}`;
  return [
    card(`History of ${variant}`, note, changes.length === 0 ? el('p.faint', 'No change of level has been found.') : table([...changes].reverse(), [
      ['', '.whole', change => badge(change.undone ? 'undone' : change.kind)],
      ['change', '.number', change => signedPct(change.change_pct)],
      ['', '', change => change.message],
    ]), notes.map(({message}) => el('p', `Note: ${message}`))),
    el('div.pair', tracks.slice(0, MOST_TRACKS).map(track => {
      const byRevision = new Map(track.marks.map(mark => [mark.revision, mark]));
      const along = key => revisions.map((_, at) => byRevision.get(at)?.[key] ?? null);
      const point = spelled(track.parameters, names);
      const reference = track.parameters.paired_with;
      return chartCard(`${id} ${point} ${revisions.length} ${revisions[0].name}`, {
        title: `${reference ? `${METRIC_TITLES[track.metric].replace(/ in .s$/, '')} in % of ${reference}` : METRIC_TITLES[track.metric]} by revision`,
        note: point, height: 220,
        x: revisions.map((_, at) => at), xLabel: 'revision', names: revisions.map(revision => revision.name), marks, labelled: true,
        lines: [
          {label: variant, colour: colour(variant), values: along('value'), dots: true},
          {label: 'level', colour: '--ink', values: along('level')},
        ],
      });
    })),
    tracks.length > MOST_TRACKS && el('p.faint', `${counted(tracks.length - MOST_TRACKS, 'more point')} are not drawn.`),
  ];
}

/** The series of each variant's latest revision: the history shows the others. */
function ofLatestRevisions(series, histories) {
  const latest = new Map(histories.map(({history}) => [history.variant, history.revisions.at(-1).name]));
  return series.filter(({series: {variant, revision}}) => !latest.has(variant) || latest.get(variant) === revision);
}
