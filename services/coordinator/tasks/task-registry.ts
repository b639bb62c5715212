import type { Task } from '#proto/v1/tasks.js';
import type { Call } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';
import { RunningTask, type TaskKind } from './running-task.js';

/** More than a node can start, so that a number is never one from before a restart, whose result may be stored. */
const NUMBERS_PER_MS = 1000;
const DESCRIPTION_CHARS_MAX = 4096;

/** The tasks that are running on this coordinator. */
export class TaskRegistry {
  private readonly tasks = new Map<number, RunningTask>();
  private readonly firstNumber: number;
  private nextSerial = 0;

  constructor(
    private readonly nodeId: string,
    private readonly clock: Clock,
  ) {
    this.firstNumber = clock.now() * NUMBERS_PER_MS;
  }

  all(): RunningTask[] {
    return [...this.tasks.values()];
  }

  find(id: string): RunningTask | undefined {
    return this.all().find((task) => this.idOf(task) === id);
  }

  /** Lists a task for as long as `work` takes. It is cancelled if the caller is. */
  async run<Request, Response>(
    kind: TaskKind<Request>,
    request: Request,
    caller: Call | undefined,
    work: (task: RunningTask) => Promise<Response>,
  ): Promise<Response> {
    const task = new RunningTask(this.nextSerial++, kind, request, this.clock.elapsed(), caller);
    this.tasks.set(task.serial, task);
    try {
      return await work(task);
    } finally {
      this.tasks.delete(task.serial);
      task.end();
    }
  }

  /** Makes a task of each call of a method. */
  track<Request, Response>(
    kind: TaskKind<Request>,
    method: (request: Request, call: Call) => Promise<Response>,
  ): (request: Request, call?: Call) => Promise<Response> {
    return (request, call) => this.run(kind, request, call, (task) => method(request, task.call));
  }

  idOf(task: RunningTask): string {
    return `${this.nodeId}:${this.firstNumber + task.serial}`;
  }

  report(task: RunningTask, detailed: boolean): Task {
    const runningTimeMs = this.clock.elapsed() - task.startMs;
    return {
      nodeId: this.nodeId,
      number: this.firstNumber + task.serial,
      action: task.kind.action,
      parentId: task.parent && this.idOf(task.parent),
      startTimeMs: Math.round(this.clock.now() - runningTimeMs),
      runningTimeMs,
      cancellable: task.kind.cancellable,
      cancelled: task.cancelled,
      opaqueId: task.call.caller?.opaqueId,
      description: detailed ? task.description.slice(0, DESCRIPTION_CHARS_MAX) : undefined,
      status: detailed ? task.progress?.status() : undefined,
    };
  }
}
