package app.holdfast.stream;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.job.JobInfo;
import android.app.job.JobScheduler;
import android.net.NetworkCapabilities;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.Test;
import org.robolectric.Robolectric;

public class DeliveryJobServiceTest extends ShellFixture {
  private final JobScheduler scheduler = application.getSystemService(JobScheduler.class);

  @Test
  public void schedulesOneJobThatOutlastsARebootAndTakesALan() {
    platform.scheduleDelivery();
    platform.scheduleDelivery();
    assertEquals(1, scheduler.getAllPendingJobs().size());
    JobInfo job = scheduler.getAllPendingJobs().getFirst();
    assertEquals(
        List.of(true, true, false),
        List.of(job.isPersisted(), job.isExpedited(), job.isPeriodic()));
    for (int capability :
        List.of(
            NetworkCapabilities.NET_CAPABILITY_VALIDATED,
            NetworkCapabilities.NET_CAPABILITY_NOT_VPN)) {
      assertFalse(job.getRequiredNetwork().hasCapability(capability));
    }
  }

  @Test
  public void fallsBackToAnOrdinaryJobWhenTheQuotaIsSpent() {
    shadowOf(scheduler).failExpeditedJob(true);
    platform.scheduleDelivery();
    assertFalse(scheduler.getPendingJob(DeliveryJobService.JOB_ID).isExpedited());
  }

  @Test
  public void runsUntilTheHostSaysWhetherToRunAgain() {
    for (boolean again : List.of(true, false)) {
      CompletableFuture<Boolean> ended = new CompletableFuture<>();
      result = ended;
      DeliveryJobService service = Robolectric.setupService(DeliveryJobService.class);
      assertTrue(service.onStartJob(null));
      assertFalse(shadowOf(service).getIsJobFinished());
      ended.complete(again);
      assertTrue(shadowOf(service).getIsJobFinished());
      assertEquals(again, shadowOf(service).getIsRescheduleNeeded());
    }
    assertTrue(Robolectric.setupService(DeliveryJobService.class).onStopJob(null));
    assertEquals("onDeliveryJobStopped", told.getLast());
  }
}
