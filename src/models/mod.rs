//! Small pretrained models that run on this machine.
