/** The Java SDK of SuperServer. Start at {@link superserver.client.Client}. */
module superserver.client {
  exports superserver.client;
}
