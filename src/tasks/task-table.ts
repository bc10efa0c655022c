import { getEntriesAt, type KeyPath } from '../formats/document.ts';
import type { Manifest } from '../repo/project-reader.ts';
import type { Task, TaskList } from './task-runner.ts';

/** Reads the table at `keyPath` of `manifest`, in which each key is a task name. */
export function readTaskTable(
  manifest: Manifest | undefined,
  keyPath: KeyPath,
  toTask: (value: unknown, name: string) => Omit<Task, 'location'>,
): TaskList | undefined {
  if (!manifest) return undefined;
  const tasks = new Map<string, Task>();
  for (const [name, value] of getEntriesAt(manifest.value, keyPath)) {
    tasks.set(name, { location: manifest.getLocation(...keyPath, name), ...toTask(value, name) });
  }
  return { file: manifest.file, tasks };
}
