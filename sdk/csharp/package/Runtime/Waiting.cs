#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>Time, and ways to wait that netstandard2.1 lacks. A continuation never runs on the thread that completed its task.</summary>
    static class Waiting
    {
        /// <summary>Seconds on a clock that is never set.</summary>
        public static double Now => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        public static int Milliseconds(double seconds) => double.IsPositiveInfinity(seconds) ? Timeout.Infinite : (int)Math.Ceiling(Math.Clamp(seconds * 1000, 0, int.MaxValue));

        public static TaskCompletionSource<T> Promise<T>() => new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);

        /// <summary>Returns a source that is cancelled with another, or after some seconds.</summary>
        public static CancellationTokenSource Within(double seconds, CancellationToken cancellation)
        {
            var source = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
            source.CancelAfter(Milliseconds(seconds));
            return source;
        }

        /// <summary>Waits for a task, unless the wait is cancelled first. The task itself goes on.</summary>
        public static async Task<T> Unless<T>(this Task<T> task, CancellationToken cancellation)
        {
            TaskCompletionSource<T> cancelled = Promise<T>();
            using (cancellation.Register(() => cancelled.TrySetCanceled(cancellation)))
            {
                return await (await Task.WhenAny(task, cancelled.Task).ConfigureAwait(false)).ConfigureAwait(false);
            }
        }
    }

    /// <summary>Wakes all who wait for a change. A waiter starts its wait under the lock that guards what it looked at, and so misses none.</summary>
    sealed class Signal
    {
        readonly List<TaskCompletionSource<bool>> waiters = new List<TaskCompletionSource<bool>>();

        /// <summary>Ends, without saying which, at the next Raise, after the time, or on cancellation.</summary>
        public async Task WaitAsync(double seconds, CancellationToken cancellation)
        {
            TaskCompletionSource<bool> waiter = Waiting.Promise<bool>();
            lock (waiters) waiters.Add(waiter);
            using (CancellationTokenSource limit = Waiting.Within(seconds, cancellation))
            using (limit.Token.Register(() => waiter.TrySetResult(false)))
            {
                await waiter.Task.ConfigureAwait(false);
            }
            lock (waiters) waiters.Remove(waiter);
        }

        public void Raise()
        {
            lock (waiters)
            {
                foreach (TaskCompletionSource<bool> waiter in waiters) waiter.TrySetResult(true);
            }
        }
    }
}
