/**
 * The datagram and feed protocols, as state machines that are handed their time and bytes. They open no socket, read
 * no clock and take no lock: whoever makes one owns it. The module does not export this package.
 */
package superserver.client.transport;
