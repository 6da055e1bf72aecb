/** The plugin, the service and the notifications. They translate, and the core decides. */
package app.holdfast.stream;
