/** @file One step of undo that spans both editors. */

import { invertedEffects, redo, undo } from '@codemirror/commands';
import { StateEffect } from '@codemirror/state';
import { EditorView } from '@codemirror/view';

/**
 * Marks a step in which the other editor's text changes too.
 *
 * @type {import('@codemirror/state').StateEffectType<{ other: EditorView, from: string, to: string }>}
 */
export const jointStep = StateEffect.define();

export const jointUndo = [
  invertedEffects.of(({ effects }) => effects.filter(effect => effect.is(jointStep))
    .map(({ value: { other, from, to } }) => jointStep.of({ other, from: to, to: from }))),

  EditorView.updateListener.of(({ transactions }) => {
    for (const transaction of transactions) {
      const step = transaction.effects.find(effect => effect.is(jointStep))?.value;
      // An editor that has been edited since keeps its text, and its own undo still leads back.
      if (!step || step.from === step.to || step.other.state.doc.toString() !== step.from) continue;
      if (transaction.isUserEvent('undo')) undo(step.other);
      if (transaction.isUserEvent('redo')) redo(step.other);
    }
  }),
];
