<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="channel_ongoing">进行中的任务</string>
    <string name="channel_results">结果与提问</string>
    <string name="titled">%1$s：%2$s</string>
    <string name="more_tasks">另有 %1$d 个</string>
    <string name="status_sending">正在发送…</string>
    <string name="status_running">正在处理…</string>
    <string name="status_asking">等待你的回答</string>
    <string name="status_reconnecting">正在重新连接…</string>
    <string name="status_offline">正在等待网络</string>
    <string name="status_stopping">正在停止…</string>
    <string name="outcome_finished">已完成</string>
    <string name="outcome_cut_off">回复被截断</string>
    <string name="outcome_failed">失败</string>
    <string name="outcome_stopped">已停止</string>
    <string name="action_stop">停止</string>
    <string name="action_stop_all">全部停止</string>
    <string name="action_allow">允许</string>
    <string name="action_deny">拒绝</string>
    <string name="action_review">查看</string>
    <string name="come_back">打开 Holdfast 以继续</string>
    <string name="reason_timeout">已达到 Android 每日后台运行上限。内容不会丢失。</string>
    <string name="reason_refused">Android 未允许后台运行。内容不会丢失。</string>
    <string name="reason_no_contact">已有 30 分钟无法连接服务器。内容不会丢失。</string>
    <string name="reason_unanswered">你的智能体仍在等待回答。</string>
    <string name="reason_action_kept">你的选择已保存，打开应用后即会发送。</string>
    <string name="reason_needs_sign_in">服务器要求你重新登录。</string>
    <string name="reason_needs_attention">有一条消息需要你处理。</string>
</resources>
