// What scene_check finds in the open scene, with a button for each fix.
import {coalesced, ignoreRefusal} from '../common/client.js';
import {button, describe, div, fill, keptList, span} from '../common/dom.js';
import {addPanel} from './layout.js';

/** @param {import('./session.js').Session} session */
export function showProblems(session) {
  const panel = addPanel('problems', 'Problems', 'bottom');
  const [list, count] = [div('scroll'), span('count')];
  fill(panel.element, list);
  panel.tab.append(count);

  /** @param {Json} problem */
  function makeRow({severity, entity, component, property, message, fix}) {
    const place = [describe(entity), component, property].filter(Boolean).join(' · ');
    const element = div(
      'row problem',
      span(`type ${severity}`, severity),
      place && button(place, undefined, {className: 'subject quiet'}),
      span('sentence', message),
      fix && button('Fix', () => session.perform('scene_edit', {ops: fix})),
    );
    if (entity?.id) element.onclick = () => session.select(entity.id);
    return {element};
  }

  const nothing = div('empty', 'Nothing is wrong with this scene.');
  const show = keptList(list, (problem) => problem, makeRow, nothing);
  const read = coalesced(
    async () => {
      if (!session.target?.scene) return;
      const {problems, total = problems.length} = await session
        .call('scene_check')
        .catch((error) => {
          if (error.code === 'offline') throw error;
          return ignoreRefusal(error) ?? {problems: [{severity: 'error', message: error.message}]};
        });
      fill(count, String(total));
      show(problems);
    },
    () => 400,
  );
  session.on(['target'], () => panel.offer(!session.target?.run));
  session.on(['target', 'change', 'poll'], read);
}
