package app.holdfast.stream;

import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobScheduler;
import android.app.job.JobService;
import android.content.ComponentName;
import android.content.Context;
import android.os.Build;

/** The one-shot job that delivers what was pressed on a notification. It decides nothing. */
public final class DeliveryJobService extends JobService {
  static final int JOB_ID = 1;

  static void schedule(Context context) {
    JobScheduler scheduler = context.getSystemService(JobScheduler.class);
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.S) {
      // An expedited job also runs in Doze, but is refused once the app's quota is spent.
      JobInfo.Builder urgent = describe(context);
      ApiCompat.expedite(urgent);
      if (scheduler.schedule(urgent.build()) == JobScheduler.RESULT_SUCCESS) {
        return;
      }
    }
    scheduler.schedule(describe(context).build());
  }

  private static JobInfo.Builder describe(Context context) {
    JobInfo.Builder job =
        new JobInfo.Builder(JOB_ID, new ComponentName(context, DeliveryJobService.class))
            .setPersisted(true);
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.P) {
      ApiCompat.requireAnyNetwork(job);
    } else {
      job.setRequiredNetworkType(JobInfo.NETWORK_TYPE_ANY);
    }
    return job;
  }

  @Override
  public boolean onStartJob(JobParameters job) {
    // The system ignores the finish of a job that it has stopped.
    AndroidPlatform.of(this).host.onDeliveryJob().thenAccept(again -> jobFinished(job, again));
    return true;
  }

  @Override
  public boolean onStopJob(JobParameters job) {
    AndroidPlatform.of(this).host.onDeliveryJobStopped();
    return true;
  }
}
