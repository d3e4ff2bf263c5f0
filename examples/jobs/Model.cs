using Microsoft.Modeling;

// A service that runs batches of jobs on two workers, and reports their progress in events.
namespace Jobs
{
    public enum Outcome { Succeeded, Failed }

    // The service chooses the id of each job. A test learns it from `Submit`, and passes it back.
    public class Job { }

    static class Model
    {
        const int Workers = 2;
        const int MostJobs = 3;

        static Sequence<Job> waiting = new Sequence<Job>();
        static Set<Job> running = new Set<Job>();
        static int submitted, finished;
        static bool inBatch;

        [AcceptingStateCondition]
        static bool Settled => !inBatch;

        [Rule]
        static Job Submit(bool urgent)
        {
            Condition.IsTrue(!inBatch && submitted < MostJobs);
            if (urgent && waiting.Count > 0) Requirement.Capture("An urgent job jumps the queue");
            var job = new Job();
            waiting = waiting.Insert(urgent ? 0 : waiting.Count, job);
            submitted++;
            return job;
        }

        [Rule]
        static bool Cancel(Job job)
        {
            Condition.IsFalse(inBatch);
            if (!waiting.Contains(job))
            {
                Requirement.Capture("Only a waiting job can be cancelled");
                return false;
            }
            waiting = waiting.Remove(job);
            return true;
        }

        [Rule]
        static void RunBatch()
        {
            Condition.IsFalse(inBatch);
            inBatch = true;
        }

        [Rule]
        static void Started(Job job)
        {
            Condition.IsTrue(inBatch && waiting.Count > 0 && job == waiting[0]);
            Condition.IsTrue(running.Count < Workers, "Jobs start in order, when a worker is free");
            waiting = waiting.RemoveAt(0);
            running = running.Add(job);
        }

        // Which job ends first, and how, is the service's choice.
        [Rule]
        static void Finished(Job job, Outcome outcome)
        {
            Condition.IsTrue(running.Contains(job));
            running = running.Remove(job);
            finished++;
        }

        [Rule]
        static void Drained(int count)
        {
            Condition.IsTrue(inBatch && waiting.Count == 0 && running.Count == 0);
            Condition.IsTrue(count == finished, "A batch ends with the number of its jobs");
            inBatch = false;
            finished = 0;
        }
    }
}
