import { type CopyCounts, HealthStatus } from '#proto/v1/cluster.js';
import { percentOf } from './quantities.js';

export const STATUS_BY_COLOUR = { green: HealthStatus.GREEN, yellow: HealthStatus.YELLOW, red: HealthStatus.RED };
export const COLOURS = ['green', 'yellow', 'red'] as const;

export function colourOf(status: HealthStatus): string {
  return HealthStatus[status].toLowerCase();
}

export function activePercentOf({ active, initializing, unassigned }: CopyCounts): number {
  return percentOf(active, active + initializing + unassigned, 100);
}
