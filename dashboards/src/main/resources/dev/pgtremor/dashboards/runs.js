// The list of runs.

const RUNS_PER_PAGE = 50;

const narrow = changes => setOptions({...changes, page: null});
const sortBy = (key, descending) => narrow({sort: key === 'start' && descending ? null : `${descending ? '-' : ''}${key}`});

/** `stylesOf` gives the variants' styles for a run. */
function runsCard(runs, stylesOf) {
  const chosen = chosenRuns(runs);
  const [shown, pager] = paged('page', chosen, RUNS_PER_PAGE);
  const differing = varying(runs.map(run => run.parameters));
  const revisions = shortNames(runs.map(run => run.revision));
  const several = runs.some(run => run.experiment !== runs[0].experiment);
  const order = chosenOrder();
  const heading = (text, key = text) => el('button.heading', {type: 'button', onClick: () => sortBy(key, order.key === key && !order.descending)},
    text, order.key === key && (order.descending ? ' ↓' : ' ↑'));
  const withUnit = (value, unit) => value != null && [figure(value), el('span.narrow', ` ${unit}`)];
  const count = chosen.length < runs.length ? `${figure(chosen.length)} of ${figure(runs.length)}` : figure(runs.length);
  return runs.length > 0 && card('Runs', count, runControls(runs, differing, revisions), chosen.length === 0
    ? el('p.faint', 'No run matches. ', el('a', {href: location.hash.split('?')[0]}, 'Show all runs'))
    : el('div.runs.stacked', table(shown, [
      [heading('run', 'start'), '.first', run => [
        el('a.whole', {href: runAddress(run.id)}, started(run.start_ms) || run.id), run.start_ms > 0 && el('div.faint.small', run.id)]],
      [heading('variant'), '.line', run => [
        swatch(stylesOf(run).colour(run)),
        several && [el('a', {href: experimentAddress(run.experiment)}, run.experiment), ' / '], run.variant,
        el('div.faint.small', [spelled(run.parameters, differing), run.file].filter(Boolean).join(' · ')),
        run.note && el('div.note', run.note)]],
      (order.key === 'revision' || shown.some(run => run.revision)) && [heading('revision'), '.whole', run => revisionLabel(run.revision, revisions)],
      [heading('status'), '.whole', run => badge(statusOf(run))],
      [heading('tps'), '.number', run => withUnit(run.tps, 'tps')],
      [heading('latency ms', 'latency'), '.number', run => withUnit(run.latency_ms, 'ms')],
      [heading('findings'), '.number', run => run.findings > 0 && el('a.badge.spike', {href: runAddress(run.id)},
        figure(run.findings), el('span.narrow', run.findings === 1 ? ' finding' : ' findings'))],
    ], run => `${run.id} ${run.variant} ${run.file}`)), pager);
}

function runControls(runs, parameters, revisions) {
  const filter = ([name, read]) => {
    const values = unique([...runs.map(read), option(name)]).filter(Boolean);
    const choices = name === 'revision' ? values.map(value => [value, revisions.get(value) ?? value]) : values.sort(inNaturalOrder).map(value => [value, value]);
    return (values.length > 1 || option(name)) && menu(name, option(name), [['', `any ${name}`], ...choices], value => narrow({[name]: value}));
  };
  const {key, descending} = chosenOrder();
  const keys = unique([...SORT_KEYS.keys(), ...parameters.map(name => PARAMETER_KEY + name), key]);
  return el('div.controls', {role: 'search'},
    el('div.whole-line', searchField('Search: id, revision, file, note, clients=8', option('q'), q => narrow({q}))),
    [...FILTERS].map(filter),
    menu('sort', key, keys.map(each => [each, `by ${each.replace(PARAMETER_KEY, '')}`]), chosen => sortBy(chosen, chosen === 'start')),
    button(descending ? '↓ descending' : '↑ ascending', true, () => sortBy(key, !descending)));
}
