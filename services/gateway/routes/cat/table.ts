import type { Call } from '#shared/rpc/service.js';
import type { Backend } from '../../backend.js';
import { BYTE_UNITS, TIME_UNITS } from '../../reports/quantities.js';
import type { Params, RestRequest, Route } from '../../route.js';
import type { Column, Units } from './column.js';
import { chooseColumns, printHelp, printTable, rowOrder } from './layout.js';

const JSON_ONLY = /^application\/(?:vnd\.elasticsearch\+)?json[^,]*$/;

/** One `_cat` endpoint. */
export interface Table<Row> {
  readonly endpoints: Route['endpoints'];
  readonly columns: readonly Column<Row>[];
  /** The columns shown when `?h` names none, parted by spaces. All, if this is left out. */
  readonly shown?: string;
  /** For a parameter of the table's own that adds columns or takes some away. */
  adjust?(names: string[], params: Params): string[];
  /** As a route's: reads the table's own parameters, and returns the work. */
  prepare(params: Params): (backend: Backend, call: Call) => Promise<Row[]>;
}

/** Gives a table the parameters that all of them share. */
export function tableRoute<Row>(table: Table<Row>): Route {
  return {
    endpoints: table.endpoints,
    prepare(request) {
      const { params } = request;
      const loadRows = table.prepare(params);
      const names = params.list('h') ?? table.shown?.split(' ') ?? table.columns.map(({ name }) => name);
      const columns = chooseColumns(table.columns, table.adjust?.(names, params) ?? names);
      const order = rowOrder(table.columns, params.list('s') ?? []);
      const units = readUnits(params);
      const asJson = wantsJson(request);
      const header = params.boolean('v') ? [columns.map(({ name }) => name)] : [];
      if (params.boolean('help')) return () => Promise.resolve({ text: printHelp(table.columns) });

      return async (backend, call) => {
        const rows = (await loadRows(backend, call)).toSorted(order);
        const lines = rows.map((row) => columns.map((column) => column.cell(row, units)));
        if (!asJson) return { text: printTable(columns, [...header, ...lines]) };
        return {
          json: lines.map((cells) => Object.fromEntries(columns.map(({ name }, i) => [name, cells[i] ?? null]))),
        };
      };
    },
  };
}

/** A client that accepts text as well gets text. */
function wantsJson(request: RestRequest): boolean {
  const format = request.params.choice('format', ['text', 'txt', 'json']);
  return format === undefined ? JSON_ONLY.test(request.header('accept') ?? '') : format === 'json';
}

function readUnits(params: Params): Units {
  const byteUnits = Object.keys(BYTE_UNITS) as (keyof typeof BYTE_UNITS)[];
  const asked = params.choice('bytes', [...byteUnits, 'k', 'm', 'g', 't', 'p']);
  return {
    bytes: byteUnits.find((unit) => unit[0] === asked?.[0]),
    time: params.choice('time', Object.keys(TIME_UNITS) as (keyof typeof TIME_UNITS)[]),
  };
}
