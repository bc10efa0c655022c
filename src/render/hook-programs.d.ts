/** The bundled hook files, by file name. `scripts/hooks.ts` generates this module. */
export const hookPrograms: Readonly<Record<string, string>>;
