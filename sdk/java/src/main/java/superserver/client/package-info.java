/**
 * The Java SDK for playing in a SuperServer world, from a game loop or a bot.
 *
 * <p>{@link superserver.client.Client#connect} logs in and returns once the player sees the world. From then on one
 * daemon thread runs the network. Each frame, a game sends what its player does, drains
 * {@link superserver.client.Client#poll} and draws {@link superserver.client.Client#world}. None of these waits.
 *
 * <p>One lock guards all of a client's state, so any thread may call any method. What a client returns is immutable.
 *
 * <p>A later version may add components to a record. Read them by their accessors, not by a record pattern.
 */
package superserver.client;
