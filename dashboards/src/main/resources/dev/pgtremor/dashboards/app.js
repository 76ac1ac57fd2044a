// Chooses the view for the address, and starts the page.

/** A report of one comparison shows it wherever an experiment would be, because its sides need not be of one experiment. */
const isComparison = state.overview.verdicts.some(verdict => verdict.id === 'verdict');

const pictureOf = id => state.pictures.find(picture => picture.result.id === id);

/** A row of a table has no page of its own. */
const drawnRuns = new Set(state.pictures.map(picture => picture.result.id));
const canOpen = id => !inlined || drawnRuns.has(id);

function currentView() {
  const {overview, loaded} = state;
  const {view, name} = route();
  if (view === 'run') return runPage(name);
  if (view === 'unknown') return notFound('Page', 'There is nothing at this address.');
  if (view === 'experiment' && !isComparison) {
    if (overview.runs.some(run => run.experiment === name)) return experimentView(overview, name, canOpen);
    return loaded ? notFound('Experiment', ['No run is of the experiment ', el('code', name), '.']) : loading('the experiment');
  }
  if (inlined && view !== 'runs') return reportsFront();
  if (overview.runs.length) return overviewView({...overview, runs: overview.runs.filter(run => canOpen(run.id))}, view !== 'runs');
  return loaded ? [el('h1', 'No runs yet'), el('p', 'Start one with ', el('code', 'pgtremor run -- pgbench ...'), ', and it appears here.')] : loading('the runs');
}

function reportsFront() {
  const {overview, pictures} = state;
  if (overview.runs.length === 1 && pictures.length === 1 && !overview.histories.length) return runPage(pictures[0].result.id);
  const several = overview.runs.some(run => run.experiment !== overview.runs[0].experiment);
  return several && !isComparison ? overviewView(overview, true) : experimentView(overview, null, canOpen);
}

function runPage(id) {
  const {overview, loaded} = state;
  const row = overview.runs.find(run => run.id === id);
  const picture = pictureOf(id);
  if (inlined ? !picture : !row && loaded) {
    return notFound('Run', [inlined ? 'This report has no run ' : 'There is no run ', el('code', id), inlined ? '.' : '. It may have been deleted.']);
  }
  if (!picture) return loading('the run');
  const own = item => isComparison || item.experiment === picture.result.experiment;
  const styles = variantStyles(overview.runs.filter(own), overview.verdicts.filter(own));
  return runView(picture, row, styles.colour(picture.result), overview.findings.filter(finding => finding.run === id));
}

function render() {
  const {view, name} = route();
  const main = document.querySelector('main');
  const back = isComparison && view && view !== 'experiment' && el('p', el('a', {href: '#/'}, '← The comparison'));
  const more = !feed.everLoaded && !state.loaded && state.overview.runs.length > 0 && view !== 'run' && loading('more runs');
  preact.render(keyed(`${view} ${name}`, [back, currentView(), more]), main);
  document.title = [main.querySelector('h1')?.textContent, 'pgtremor'].filter(Boolean).join(' · ');
  returnToPlace(!main.querySelector('.loading') && flamesAwaited.size === 0);
}

watchAddress(() => {
  render();
  if (!inlined) poll();
});
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => charts.forEach(chart => chart.plot.redraw(true, true)));
state.overview.runs = newestFirst(state.overview.runs);
render();
if (!inlined) {
  document.addEventListener('visibilitychange', () => document.hidden || poll());
  poll();
}
