#nullable enable
using System;

namespace SuperServer
{
    /// <summary>The connection's figures at one moment. The counts are totals over all sessions.</summary>
    public struct ClientStats
    {
        /// <summary>Smoothed, and zero until it is first measured.</summary>
        public TimeSpan RoundTrip { get; internal set; }
        /// <summary>Events can be sent.</summary>
        public bool InWorld { get; internal set; }
        /// <summary>False between sessions, and while a cut connection is being resumed.</summary>
        public bool Connected { get; internal set; }
        /// <summary>The events that await a verdict.</summary>
        public int OpenEvents { get; internal set; }
        public long Sessions { get; internal set; }
        /// <summary>How often a session went on over a new connection.</summary>
        public long Resumes { get; internal set; }
        public long BytesSent { get; internal set; }
        public long BytesReceived { get; internal set; }
        /// <summary>How often the game fell behind and got a <see cref="Refresh"/>.</summary>
        public long QueueOverflows { get; internal set; }
        /// <summary>Steps that were held, and confirmed too late to draw on time.</summary>
        public long LateSteps { get; internal set; }
        /// <summary>Why the last attempt to log in again failed, until one succeeds.</summary>
        public ClientException? LoginError { get; internal set; }
    }
}
