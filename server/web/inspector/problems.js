// What scene_check finds in the open scene, with a button for each fix.
import {coalesced, ignoreRefusal} from '../common/client.js';
import {button, byId, changeDetector, describe, div, fill, make, span} from '../common/dom.js';

/** @param {import('./session.js').Session} session */
export function showProblems(session) {
  const panel = byId('problems');
  const changed = changeDetector();

  /** @param {Json} problem */
  function makeRow({severity, entity, component, property, message, fix}) {
    const place = [describe(entity), component, property].filter(Boolean).join(' · ');
    const row = div(
      'row problem',
      span(`type ${severity}`, severity),
      place && span('subject', place),
      span('sentence', message),
      fix && button('Fix', () => session.perform('scene_edit', {ops: fix})),
    );
    if (entity?.id) row.onclick = () => session.select(entity.id);
    return row;
  }

  const read = coalesced(
    async () => {
      if (!session.target?.scene) return;
      const {problems, total = problems.length} = await session
        .call('scene_check')
        .catch(
          (error) =>
            ignoreRefusal(error) ?? {problems: [{severity: 'error', message: error.message}]},
        );
      if (!changed([problems, total])) return;
      fill(
        panel,
        div('panel-head', make('h3', {}, 'Problems'), span('count', String(total))),
        div(
          'scroll',
          ...problems.map(makeRow),
          !total && div('empty', 'Nothing is wrong with this scene.'),
        ),
      );
    },
    () => 400,
  );
  session.on(['target', 'change'], read);
}
