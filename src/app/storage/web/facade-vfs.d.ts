/** The package has no types for this class. A subclass overrides the `j` methods that it needs. */
declare module '@effect/wa-sqlite/src/FacadeVFS.js' {
  export const FacadeVFS: new (name: string, module: unknown) => SQLiteVFS;
}
