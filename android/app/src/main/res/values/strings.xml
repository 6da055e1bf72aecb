<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name" translatable="false">Holdfast</string>
    <string name="channel_ongoing">Running tasks</string>
    <string name="channel_results">Results and questions</string>
    <string name="titled">%1$s: %2$s</string>
    <string name="more_tasks">+%1$d more</string>
    <string name="status_sending">Sending…</string>
    <string name="status_running">Working…</string>
    <string name="status_asking">Waiting for your answer</string>
    <string name="status_reconnecting">Reconnecting…</string>
    <string name="status_offline">Waiting for a network</string>
    <string name="status_stopping">Stopping…</string>
    <string name="outcome_finished">Finished</string>
    <string name="outcome_cut_off">Cut off</string>
    <string name="outcome_failed">Failed</string>
    <string name="outcome_stopped">Stopped</string>
    <string name="action_stop">Stop</string>
    <string name="action_stop_all">Stop all</string>
    <string name="action_allow">Allow</string>
    <string name="action_deny">Deny</string>
    <string name="action_review">Review</string>
    <string name="come_back">Open Holdfast to go on</string>
    <string name="reason_timeout">Android’s daily limit for background work was reached. Nothing is lost.</string>
    <string name="reason_refused">Android did not allow background work. Nothing is lost.</string>
    <string name="reason_no_contact">The server has been out of reach for 30 minutes. Nothing is lost.</string>
    <string name="reason_unanswered">Your agent is still waiting for an answer.</string>
    <string name="reason_needs_sign_in">The server wants you to sign in again.</string>
    <string name="reason_needs_attention">A message needs your attention.</string>
    <string name="action_reply">Reply</string>
    <string name="action_answer">Answer</string>
    <string name="deed_stop">Your Stop</string>
    <string name="deed_answer">Your answer</string>
    <string name="deed_message">Your message</string>
    <string name="delivery_waiting">Saved. Not delivered yet.</string>
    <string name="delivery_unsaved">Not delivered yet, and not saved: the phone’s storage is full.</string>
    <string name="delivery_kept">Saved. Open the app to send it.</string>
    <string name="delivery_done">Delivered.</string>
    <string name="delivery_refused">The server did not take it. Open the app to see why.</string>
    <string name="push_test_title">Push works</string>
    <string name="push_test_body">Results and questions will arrive like this.</string>
</resources>
