/** The build copies a WebAssembly file under a hashed name, and the import gives its address. */
declare module '*.wasm' {
  const url: string;
  export default url;
}
