#!/usr/bin/perl
# Fails on an include that points to a higher layer, and on a circle of includes or of calls.
# Usage: check-layers.pl TABLE FOLDER [OBJECT... [-- OBJECT...]...]
# The objects, which lie under a path that ends in FOLDER, show the calls; "--" parts two programs.
use strict;
use warnings;

my ($table, $root, @objects) = @ARGV;
my (%may_use, %together, %private, %includes, %calls, @problems);

sub output_of {
  open(my $pipe, '-|', @_) or die "cannot run $_[0]: $!\n";
  chomp(my @lines = <$pipe>);
  close($pipe) or die "$_[0] failed\n";
  return @lines;
}

sub lines_of {
  open(my $file, '<', $_[0]) or die "cannot read $_[0]: $!\n";
  return <$file>;
}

sub read_table {
  for (grep { !/^\s*(#|$)/ } lines_of($table)) {
    if (s/^together\s//) {
      $together{ join ' ', sort split } = 1;
      next;
    }
    if (s/^private\s//) {
      $private{$_} = 1 for split;
      next;
    }
    my @below;
    for my $rank (reverse split />/) {
      my @layers = split ' ', $rank;
      for my $layer (@layers) { $may_use{$layer}{$_} = 1 for $layer, @below }
      push @below, @layers;
    }
  }
}

sub layer_of {
  my ($path) = @_;
  while ($path =~ s{/[^/]*$}{}) { return $path if $may_use{$path} }
  return '';
}

# The path of an included file from FOLDER, or from the folder above it; '' for a system header.
sub resolve {
  my ($from, $name) = @_;
  for my $path (($from =~ s{[^/]*$}{}r) . $name, $name, "include/$name") {
    1 while $path =~ s{[^/.]+/\.\./}{};
    return $path if -f "$root/$path";
  }
  return -f "$root/../$name" ? $name : '';
}

sub check_includes {
  for my $file (sort grep { !/\.(in|css|html|md|ld)$/ } output_of('find', $root, qw(-type f -printf %P\n))) {
    my ($layer, $number) = (layer_of($file), 0);
    push @problems, "$root/$file is in no layer of $table" unless $layer;
    for (lines_of("$root/$file")) {
      $number++;
      my $used = /^\s*#\s*include\s*["<](.*?)[">]/ && resolve($file, $1) or next;
      $includes{$file}{$used} = 1;
      push @problems, "$root/$file:$number: $layer/ may not include $used"
        if $layer && ($private{$used} ? $layer ne layer_of($used) : !$may_use{$layer}{ layer_of($used) });
    }
  }
}

sub add_calls {
  my (%definer, @uses);
  for (output_of(qw(nm --extern-only --portability --print-file-name), @_)) {
    my ($stem, $symbol, $type) = m{(?:^|.*/)\Q$root\E/(.*)\.o: (\S+) (\S)} or next;
    $type eq 'U' ? push @uses, ["$stem.c", $symbol] : ($definer{$symbol} = "$stem.c");
  }
  $calls{ $_->[0] }{ $definer{ $_->[1] } } = 1 for grep { $definer{ $_->[1] } } @uses;
}

# A circle is a set of files of which each reaches all the others.
sub check_circles {
  my ($verb, %uses) = @_;
  my (%reaches, %circles);
  for my $start (keys %uses) {
    my @next = ($start);
    push @next, grep { !$reaches{$start}{$_}++ } keys %{ $uses{ pop @next } // {} } while @next;
  }
  for my $file (keys %uses) {
    my @circle = sort grep { $reaches{$_}{$file} } keys %{ $reaches{$file} };
    $circles{"@circle"} = 1 if @circle > 1 && !$together{"@circle"};
  }
  push @problems, map { "these $verb each other in a circle: $_" } sort keys %circles;
}

read_table();
check_includes();
while (@objects) {
  my @program;
  while (defined(my $object = shift @objects)) { $object eq '--' ? last : push @program, $object }
  add_calls(@program) if @program;
}
check_circles('include', %includes);
check_circles('call', %calls);
print "$_\n" for @problems;
exit(@problems ? 1 : 0);
