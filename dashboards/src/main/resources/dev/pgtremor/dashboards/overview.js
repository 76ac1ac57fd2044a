// The front page: experiments and runs.

const EXPERIMENTS_PER_PAGE = 6;

function overviewView(overview, withExperiments) {
  const runsOf = groupedBy(overview.runs, run => run.experiment);
  const verdictsOf = groupedBy(overview.verdicts, verdict => verdict.experiment);
  const styles = new Map();
  const stylesOf = ({experiment}) => styles.get(experiment)
    ?? styles.set(experiment, variantStyles(runsOf.get(experiment), verdictsOf.get(experiment) ?? [])).get(experiment);
  return [el('h1', 'Runs'), withExperiments && experimentsCard(runsOf, verdictsOf, overview.histories), runsCard(overview.runs, stylesOf)];
}

function experimentsCard(runsOf, verdictsOf, histories) {
  const [shown, pager] = paged('experiments', [...runsOf.keys()], EXPERIMENTS_PER_PAGE);
  const verdicts = name => (verdictsOf.get(name) ?? []).map(({comparison}) => el('div', badge(comparison.verdict), ` ${comparison.candidate.name}`,
    comparison.change_pct != null && ` ${signedPct(comparison.change_pct)} ${METRIC_NOUNS[comparison.metric]}`));
  const changes = name => histories.filter(snapshot => snapshot.experiment === name).flatMap(({history}) =>
    history.changes.filter(change => !change.undone).slice(-1).map(change =>
      el('div', badge(change.kind), ` ${history.variant} ${historyChange(history, change)} since `,
        revisionLabel(change.revision, shortNames([change.revision, ...history.revisions.map(revision => revision.name)])))));
  return card('Experiments', 'the latest first', el('div.stacked', table(shown, [
    ['experiment', '.first', name => el('a', {href: experimentAddress(name)}, name)],
    ['verdict', '.line.last', name => [verdicts(name), changes(name)]],
    ['runs', '.number', name => [figure(runsOf.get(name).length), el('span.narrow', runsOf.get(name).length === 1 ? ' run' : ' runs')]],
  ], name => name)), pager);
}
