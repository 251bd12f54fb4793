/** @file Starts `mlir-syntax lsp` for MLIR and TableGen files. */

import { commands, workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node.js';

/** @type {LanguageClient | undefined} */
let client;
/** Restarts wait for one another, so that only one server runs. */
let lastRestart = Promise.resolve();

async function start() {
  const settings = workspace.getConfiguration('mlir-syntax');
  const command = settings.get('path', '') || 'mlir-syntax';
  // This setting has machine scope, so a workspace cannot name a program to run.
  const tool = settings.get('tool', '');
  const args = tool ? ['lsp', `--tool=${tool}`] : ['lsp'];
  // The other schemes hold old versions of files, which must not stand in for the present ones.
  const documentSelector = ['mlir', 'tablegen'].flatMap(language =>
    ['file', 'untitled'].map(scheme => ({ language, scheme })));
  client = new LanguageClient('mlir-syntax', 'mlir-syntax', { command, args }, { documentSelector });
  await client.start();
}

function restart() {
  // The client itself tells the user if the command cannot be run.
  lastRestart = lastRestart.then(deactivate).then(start).catch(() => {});
  return lastRestart;
}

/** @param {import('vscode').ExtensionContext} context */
export async function activate(context) {
  context.subscriptions.push(
    commands.registerCommand('mlir-syntax.restart', restart),
    workspace.onDidChangeConfiguration(event => event.affectsConfiguration('mlir-syntax') && restart()),
  );
  await restart();
}

export async function deactivate() {
  if (client?.isRunning()) await client.dispose();
}
