package app.holdfast;

import com.getcapacitor.BridgeActivity;

public class MainActivity extends BridgeActivity {}
