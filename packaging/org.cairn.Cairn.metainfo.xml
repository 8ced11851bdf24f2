<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.cairn.Cairn</id>
  <name>Cairn</name>
  <summary>Train small networks, and see what is in their checkpoints</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Cairn is a workbench for students, teachers and researchers. It trains a network on a table or on images, plots
      the fit and validation loss live, keeps the best checkpoint beside the latest, and resumes exactly.
    </p>
    <p>
      It opens PyTorch checkpoints without running them, explains how they fit a network, compares them, and has
      lessons on how saving and resuming go wrong.
    </p>
  </description>
  <launchable type="desktop-id">org.cairn.Cairn.desktop</launchable>
  <provides>
    <binary>cairn</binary>
    <binary>cairn-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
