/**
 * Every decision of the Android host, in plain Java: no class here imports {@code android.*}.
 * Android drives it through {@link app.holdfast.stream.core.Host} and obeys it through {@link
 * app.holdfast.stream.core.Platform}.
 */
package app.holdfast.stream.core;
